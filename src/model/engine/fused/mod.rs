//! kb's own engine for the graphs that it compiles, on x86 processors. It works a layer at a time, where a general
//! engine works a node at a time and writes each result to memory.

mod attention;
mod linear;
mod matrix;
mod pairing;
mod plan;
mod rows;
#[allow(unsafe_code)]
mod simd;
#[cfg(test)]
mod tests;

use memmap2::MmapMut;
use parking_lot::Mutex;
use rayon::prelude::*;

use self::attention::Attention;
use self::linear::Rounded;
use self::matrix::{Buffer, Matrix};
use self::plan::{Plan, Slot, Step, Work};
use self::simd::{Avx2, Avx512, Simd};
use super::Tensor;
use super::model::{Failure, Given, Model, Names, Threads, Values};
use crate::model::onnx::GraphProto;

/// The best instructions that this processor has.
pub fn instructions() -> Option<&'static str> {
    fn name<S: Simd>() -> Option<&'static str> {
        S::detect().map(|_| S::NAME)
    }
    name::<Avx512>().or_else(name::<Avx2<true>>).or_else(name::<Avx2<false>>)
}

pub fn load(graph: &GraphProto, weights: &'static [u8]) -> Option<Box<dyn Model>> {
    load_for::<Avx512>(graph, weights)
        .or_else(|| load_for::<Avx2<true>>(graph, weights))
        .or_else(|| load_for::<Avx2<false>>(graph, weights))
}

fn load_for<S: Simd>(graph: &GraphProto, weights: &'static [u8]) -> Option<Box<dyn Model>> {
    let (simd, mut plan) = (S::detect()?, Plan::of(graph, weights)?);
    // A map begins on a page, and so each vector of weights lies in one line of the cache.
    let mut packed = MmapMut::map_anon(plan.packed_bytes.max(1)).ok()?;
    let (mut rest, mut layers) = (&mut packed[..], Vec::new());
    for step in &mut plan.steps {
        if let Work::Linear { layer, weights, .. } = &mut step.work {
            layers.push((layer, *weights, rest.split_off_mut(..weights.len())?));
        }
    }
    layers
        .into_par_iter()
        .for_each(|(layer, weights, to)| layer.packing = linear::pack(simd, weights, layer.scales.len(), to));

    let mut last_uses: Vec<Slot> = (0..plan.steps.len()).collect();
    for (slot, step) in plan.steps.iter().enumerate() {
        step.takes.iter().for_each(|&taken| last_uses[taken] = slot);
    }
    plan.outputs.iter().for_each(|&output| last_uses[output] = Slot::MAX);
    let [inputs, outputs] = [&graph.input, &graph.output].map(|all| all.iter().map(|it| it.name.clone()).collect());
    Some(Box::new(Fused { simd, plan, packed, last_uses, names: Names { inputs, outputs }, idle: Mutex::default() }))
}

struct Fused<S> {
    simd: S,
    plan: Plan,
    packed: MmapMut,
    /// For each step, the last one that takes its result.
    last_uses: Vec<Slot>,
    names: Names,
    /// New memory costs a fault for each page, so a run takes that of an earlier one.
    idle: Mutex<Vec<Scratch>>,
}

#[derive(Default)]
struct Scratch {
    spare: Vec<Buffer>,
    rounded: Rounded,
    /// Whose result `rounded` is. Queries, keys and values are made from the same.
    rounded_from: Option<Slot>,
}

impl<S: Simd> Model for Fused<S> {
    fn names(&self) -> &Names {
        &self.names
    }

    fn run(&self, inputs: &[(usize, Given)], wanted: &[usize], threads: &Threads) -> Result<Vec<Tensor<f32>>, Failure> {
        let mut scratch = self.idle.lock().pop().unwrap_or_default();
        let mut results = threads.run(|| self.results(inputs, threads.count, &mut scratch))?;
        self.idle.lock().push(scratch);
        let tensor = |&output: &usize| {
            let buffer = std::mem::take(&mut results[self.plan.outputs[output]]);
            Tensor { shape: vec![1, buffer.matrix().height(), buffer.matrix().width], values: buffer.into_values() }
        };
        Ok(wanted.iter().map(tensor).collect())
    }
}

impl<S: Simd> Fused<S> {
    fn results(
        &self,
        inputs: &[(usize, Given)],
        threads: usize,
        scratch: &mut Scratch,
    ) -> Result<Vec<Buffer>, Failure> {
        let (simd, mut results) = (self.simd, Vec::<Buffer>::new());
        let given =
            |number: usize| inputs.iter().find(|it| it.0 == number).map(|it| &it.1).ok_or("an input is missing");
        let ids = |number: usize| match given(number)? {
            Given { shape, values: Values::Integers(ids) } if shape[0] == 1 && !ids.is_empty() => Ok(*ids),
            _ => Err("the tokens of one text were expected"),
        };
        let row = |id: i64, rows: usize| usize::try_from(id).ok().filter(|it| *it < rows).ok_or("a token is unknown");
        let within = |tokens: usize, most: usize| if tokens <= most { Ok(tokens) } else { Err("the text is too long") };
        scratch.rounded_from = None;
        for (slot, Step { work, takes }) in self.plan.steps.iter().enumerate() {
            let take = |&slot: &Slot| match self.plan.steps[slot].work {
                Work::Given(number) => match given(number)? {
                    Given { shape, values: Values::Floats(values) } => {
                        Ok(Matrix { values, width: shape[shape.len() - 1] })
                    }
                    _ => Err("floats were expected"),
                },
                _ => Ok(results[slot].matrix()),
            };
            let taken = takes.iter().map(take).collect::<Result<Vec<_>, _>>()?;
            let (height, width) = match work {
                Work::Given(_) => (0, 0),
                Work::Words { ids: number, bytes, scales } => (ids(*number)?.len(), bytes.len() / scales.len()),
                Work::LookUp { ids: number, table } => (ids(*number)?.len(), table.matrix().width),
                Work::Positions(table) => (within(ids(0)?.len(), table.matrix().height())?, table.matrix().width),
                Work::FirstToken => (1, taken[0].width),
                Work::Linear { layer, .. } => (taken[0].height(), layer.scales.len()),
                Work::FloatLinear { bias, .. } => (taken[0].height(), bias.len()),
                Work::Rotate([angles, _]) => (within(taken[0].height(), angles.matrix().height())?, taken[0].width),
                _ => (taken[0].height(), taken[0].width),
            };
            let mut buffer = scratch.buffer(height * width);
            let output = buffer.shaped(height, width);
            match work {
                Work::Given(_) => {}
                Work::Words { ids: number, bytes, scales } => {
                    for (&id, to) in ids(*number)?.iter().zip(output.chunks_exact_mut(width)) {
                        let id = row(id, scales.len())?;
                        let word = bytes[id * width..].iter().map(|&byte| f32::from(byte as i8) * scales[id]);
                        to.iter_mut().zip(word).for_each(|(to, value)| *to = value);
                    }
                }
                Work::LookUp { ids: number, table } => {
                    for (&id, to) in ids(*number)?.iter().zip(output.chunks_exact_mut(width)) {
                        to.copy_from_slice(
                            &table.matrix().values[row(id, table.matrix().height())? * width..][..width],
                        );
                    }
                }
                Work::Positions(table) => output.copy_from_slice(&table.matrix().values[..height * width]),
                Work::FirstToken => output.copy_from_slice(&taken[0].values[..width]),
                Work::Add => rows::combine(simd, [taken[0], taken[1]], output, |a, b| a + b),
                Work::Multiply => rows::combine(simd, [taken[0], taken[1]], output, |a, b| a * b),
                Work::Tanh => output.iter_mut().zip(taken[0].values).for_each(|(to, value)| *to = value.tanh()),
                Work::Norm(norm) => norm.run(simd, taken[0], taken.get(1).copied(), output),
                Work::Rotate([cosines, sines]) => {
                    rows::rotate(simd, taken[0], [cosines.matrix(), sines.matrix()], output)
                }
                Work::Linear { layer, start, .. } => {
                    if scratch.rounded_from.replace(takes[0]) != Some(takes[0]) {
                        scratch.rounded.fill(simd, taken[0]);
                    }
                    linear::multiply(simd, &scratch.rounded, layer, &self.packed[*start..], threads, output);
                }
                Work::FloatLinear { weights, bias } => rows::multiply(taken[0], weights.matrix(), bias, output),
                &Work::Attend { heads, scale, bias } => {
                    let (queries, keys, values) = (taken[0], taken[1], taken[2]);
                    let bias = bias.map(|number| &self.plan.biases[number]);
                    within(keys.height(), bias.map_or(usize::MAX, |it| it.reach))?;
                    let scale = scale.unwrap_or_else(|| ((width / heads) as f32).sqrt().recip());
                    Attention { queries, keys, values, heads, scale, bias }.run(simd, threads, output);
                }
            }
            results.push(buffer);
            let ended = takes.iter().filter(|&&taken| self.last_uses[taken] == slot);
            scratch
                .spare
                .extend(ended.map(|&taken| std::mem::take(&mut results[taken])).filter(|it| it.capacity() > 0));
        }
        Ok(results)
    }
}

impl Scratch {
    /// The smallest that has room, or else one to enlarge, so that no more are kept than one run needs.
    fn buffer(&mut self, values: usize) -> Buffer {
        let fits = self.spare.iter().enumerate().min_by_key(|(_, it)| it.capacity().wrapping_sub(values));
        fits.map(|(at, _)| at).filter(|_| values > 0).map_or_else(Buffer::default, |at| self.spare.swap_remove(at))
    }
}
