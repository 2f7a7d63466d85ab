//! Each kernel against the plain arithmetic, and whole models against the general engine, on each instruction set that
//! this processor has.

use proptest::collection::vec;
use proptest::prelude::*;

use super::attention::Bias;
use super::linear::{Activation, Linear, UNIT};
use super::rows::Norm;
use super::*;
use crate::context::Context;
use crate::model::engine::model::General;
use crate::model::{DownloadObserver, ModelName, Models, catalog, files, onnx};

/// Every x86 processor that runs the tests has AVX2.
macro_rules! on_each {
    ($check:ident($($argument:expr),*)) => {
        $check(Avx2::<false>::detect().unwrap(), $($argument),*);
        Avx2::<true>::detect().map(|simd| $check(simd, $($argument),*));
        Avx512::detect().map(|simd| $check(simd, $($argument),*));
    };
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn check_linear<S: Simd>(simd: S, tokens: &[f32], weights: &[i8], threads: usize) {
    let (inputs, outputs) = (2 * UNIT, weights.len() / (2 * UNIT));
    let (mut packed, mut rounded) = (vec![0; weights.len()], Rounded::default());
    let packing = linear::pack(simd, &weights.iter().map(|&it| it as u8).collect::<Vec<_>>(), outputs, &mut packed);
    let scales: Vec<f32> = (0..outputs).map(|at| 0.001 + at as f32 / 1e5).collect();
    let mut layer = Linear { bias: scales.iter().map(|it| 100.0 * it).collect(), scales, activation: None, packing };
    rounded.fill(simd, Matrix { values: tokens, width: inputs });
    let (mut plain, mut activated) =
        (vec![0.0; tokens.len() / inputs * outputs], vec![0.0; tokens.len() / inputs * outputs]);
    linear::multiply(simd, &rounded, &layer, &packed, threads, &mut plain);
    layer.activation = Some(Activation::GELU);
    linear::multiply(simd, &rounded, &layer, &packed, threads, &mut activated);
    for (token, found) in tokens.chunks(inputs).zip(plain.chunks(outputs)) {
        let step = 2.0 * token.iter().fold(0.0, |most: f32, it| most.max(it.abs())) / 255.0;
        for (at, found) in found.iter().enumerate() {
            let column: Vec<f32> =
                weights[at..].iter().step_by(outputs).map(|&it| f32::from(it) * layer.scales[at]).collect();
            let exact = dot(token, &column) + layer.bias[at];
            // Six standard deviations of the rounding.
            assert!(
                (found - exact).abs() <= 1.8 * step * dot(&column, &column).sqrt() + 1e-5,
                "{found} and not {exact}"
            );
        }
    }
    for (x, found) in plain.iter().zip(activated) {
        let exact = 0.5 * x * (1.0 + (0.797_884_6 * (x + 0.044_715 * x.powi(3))).tanh());
        assert!((found - exact).abs() < 1e-4 * (1.0 + x.abs()), "{found} and not {exact}");
    }
}

fn check_attention<S: Simd>(simd: S, values: &[f32], queries: usize, window: Option<(usize, usize)>, threads: usize) {
    const WIDTH: usize = 24;
    const REACH: usize = 128;
    let by_distance = |head: usize, at: usize| match window {
        Some((before, after)) if at + before < REACH || at > REACH + after => -1e9,
        Some(_) => ((at + head) % 5) as f32,
        None => 0.0,
    };
    let table: Vec<f32> = (0..4 * REACH).map(|at| by_distance(at / (2 * REACH), at % (2 * REACH))).collect();
    let bias = window.map(|_| Bias::new(Matrix { values: &table, width: 2 * REACH }));
    let length = values.len() / WIDTH / 3 * WIDTH;
    let [all, keys, values] = [0, 1, 2].map(|part| Matrix { values: &values[part * length..][..length], width: WIDTH });
    let queries = Matrix { values: &all.values[..length.min(queries * WIDTH)], width: WIDTH };
    let mut found = vec![0.0; queries.values.len()];
    Attention { queries, keys, values, heads: 2, scale: 0.3, bias: bias.as_ref() }.run(simd, threads, &mut found);
    for (at, found) in found.iter().enumerate() {
        let (query, column) = (at / WIDTH, at % WIDTH);
        let (head, part) = (column / 12, column / 12 * 12..column / 12 * 12 + 12);
        let weight = |(key, row): (usize, &[f32])| {
            let score = 0.3 * dot(&queries.values[query * WIDTH..][part.clone()], &row[part.clone()]);
            (score + by_distance(head, REACH + key - query)).exp()
        };
        let weights: Vec<f32> = keys.rows().enumerate().map(weight).collect();
        let exact =
            dot(&weights, &values.rows().map(|row| row[column]).collect::<Vec<_>>()) / weights.iter().sum::<f32>();
        assert!((found - exact).abs() < 1e-3, "{found} and not {exact}");
    }
}

fn check_norm<S: Simd>(simd: S, values: &[f32], is_centred: bool) {
    let [input, residual, gain, shift] =
        [0, 1, 2, 3].map(|part| Matrix { values: &values[part * UNIT..][..UNIT], width: UNIT });
    let mut found = [0.0; UNIT];
    Norm { gain: gain.values.into(), shift: shift.values.into(), epsilon: 1e-6, is_centred }.run(
        simd,
        input,
        Some(residual),
        &mut found,
    );
    let sum: Vec<f32> = input.values.iter().zip(residual.values).map(|(a, b)| a + b).collect();
    let mean = if is_centred { sum.iter().sum::<f32>() / UNIT as f32 } else { 0.0 };
    let deviation = (sum.iter().map(|it| (it - mean).powi(2)).sum::<f32>() / UNIT as f32 + 1e-6).sqrt();
    for at in 0..UNIT {
        assert!((found[at] - ((sum[at] - mean) / deviation * gain.values[at] + shift.values[at])).abs() < 1e-3);
    }
}

/// No two neighbours saturate, and four often would. So some groups find a partner, and some do not.
fn weights(count: usize) -> impl Strategy<Value = Vec<i8>> {
    (36_i8..=64).prop_flat_map(move |most| vec(-most..=most, count))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..crate::testing::seeded() })]

    #[test]
    fn a_layer_gives_the_plain_product_but_for_rounding(
        tokens in vec(vec(-1.0_f32..3.0, 2 * UNIT), 1..14),
        weights in vec(weights(2 * UNIT * UNIT), 1..4),
        threads in 1_usize..3,
    ) {
        // A token of zeros, and tokens of very different sizes.
        let sized = tokens.iter().enumerate().flat_map(|(at, token)| token.iter().map(move |it| it * (at * at) as f32 / 9.0));
        let (tokens, weights): (Vec<f32>, _) = (sized.collect(), weights.concat());
        on_each!(check_linear(&tokens, &weights, threads));
    }

    #[test]
    fn no_input_overflows_paired_groups(weights in weights(32 * pairing::GROUP_BYTES)) {
        let bytes: Vec<u8> = weights.iter().map(|&it| it as u8).collect();
        let before = bytes.as_chunks().0;
        let mut panel = before.to_vec();
        let order = pairing::arrange(&mut panel, |group| group);
        let mut groups = [order.pairs.as_flattened(), &order.singles].concat();
        prop_assert!(groups.iter().map(|&group| &before[group as usize]).eq(&panel));
        groups.sort_unstable();
        prop_assert!(groups.into_iter().eq(0..32));
        for [a, b] in panel[..2 * order.pairs.len()].as_chunks().0 {
            for (a, b) in a.chunks(2).zip(b.chunks(2)) {
                let products = || a.iter().chain(b).map(|&weight| 255 * i32::from(weight as i8));
                let extremes = [products().filter(|it| *it > 0).sum::<i32>(), products().filter(|it| *it < 0).sum()];
                prop_assert!(extremes.iter().all(|&sum| i16::try_from(sum).is_ok()));
            }
        }
    }

    #[test]
    fn attention_gives_the_plain_softmax(
        values in vec(-2.0_f32..2.0, 72..72 * 100),
        queries in 1_usize..150,
        window in prop::option::of((0_usize..100, 0_usize..40)),
        threads in 1_usize..3,
    ) {
        on_each!(check_attention(&values, queries, window, threads));
    }

    #[test]
    fn a_norm_gives_the_plain_one(values in vec(-9.0_f32..9.0, 4 * UNIT), is_centred: bool) {
        on_each!(check_norm(&values, is_centred));
    }
}

/// A built-in model's graphs, with their weights.
fn graphs_of(entry: &catalog::Entry) -> Vec<(Vec<u8>, &'static [u8])> {
    let models = Models::new(&Default::default(), DownloadObserver::default()).unwrap();
    let prepared =
        models.0.cache.prepare(&Context::local("test"), &ModelName::recorded(entry.name), entry.role).unwrap();
    let weights = &*files::read(&prepared.folder.join(files::COMPILED_WEIGHTS)).unwrap().leak();
    let graphs = prepared.record.files.keys().filter(|file| file.ends_with(".onnx"));
    graphs.map(|file| (prepared.graph(file).unwrap().nodes, weights)).collect()
}

#[test]
fn every_family_of_model_has_a_plan() {
    for entry in [&catalog::ENGLISH, &catalog::MULTILINGUAL, &catalog::MULTILINGUAL_RERANKER, &catalog::BASE_JUDGE] {
        for (graph, weights) in graphs_of(entry) {
            assert!(Plan::of(&onnx::read(&graph).unwrap(), weights).is_some(), "{}", entry.name);
        }
    }
}

#[test]
fn each_instruction_set_agrees_with_the_general_engine_on_any_number_of_threads() {
    fn output(model: &dyn Model, ids: &[i64], threads: usize) -> Result<Vec<f32>, Failure> {
        let (ones, zeros) = (vec![1; ids.len()], vec![0; ids.len()]);
        let given = [ids, &ones, &zeros].map(|it| Given { shape: vec![1, it.len()], values: Values::Integers(it) });
        let inputs: Vec<_> = given.into_iter().enumerate().take(model.names().inputs.len()).collect();
        Ok(model.run(&inputs, &[0], &Threads::new(threads))?.remove(0).values)
    }
    fn check<S: Simd>(_: S, graph: &[u8], weights: &'static [u8]) {
        let model = load_for::<S>(&onnx::read(graph).unwrap(), weights).unwrap();
        let ids = [101, 2129, 2116, 2420, 1997, 2681, 4287, 2058, 102];
        let found = output(&*model, &ids, 1).unwrap();
        let general = output(&General::load(graph, Some(weights)).unwrap(), &ids, 1).unwrap();
        assert!(dot(&found, &general) > 0.99 * (dot(&found, &found) * dot(&general, &general)).sqrt(), "{}", S::NAME);
        assert_eq!(found, output(&*model, &ids, 3).unwrap());
        for refused in [&[][..], &[-1], &[i64::from(i32::MAX)], &[7; 1100]] {
            assert!(output(&*model, refused, 1).is_err());
        }
    }
    for (graph, weights) in graphs_of(&catalog::ENGLISH) {
        on_each!(check(&graph, weights));
    }
}
