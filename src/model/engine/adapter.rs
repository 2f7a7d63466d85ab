//! The part of ONNX Runtime's C API that kb and fastembed call, backed by the built-in engines.
//!
//! The caller is the pinned version of `ort`, which passes valid pointers, and hands back to each
//! call only what the matching constructor here returned.

#![allow(unsafe_op_in_unsafe_fn)]

use std::ffi::{CStr, CString, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::ptr::{self, NonNull};
use std::sync::Arc;

use ort::sys::{
    ONNXTensorElementDataType as ElementType, ONNXType, OrtAllocator, OrtAllocatorType, OrtApi, OrtEnv, OrtErrorCode,
    OrtLoggingFunction, OrtLoggingLevel, OrtMemType, OrtMemoryInfo, OrtMemoryInfoDeviceType, OrtRunOptions, OrtSession,
    OrtSessionOptions, OrtStatusPtr, OrtTensorTypeAndShapeInfo, OrtTypeInfo, OrtValue,
};

use super::model::{self, Failure, Given, Model, Threads, Values};

/// The session option that names the folder of a graph's weights.
pub const WEIGHTS_FOLDER: &str = "session.model_external_initializers_file_folder_path";

const OK: OrtStatusPtr = OrtStatusPtr(ptr::null_mut());
const INT64: ElementType = ElementType::ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64;
const FLOAT: ElementType = ElementType::ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT;

#[derive(Clone, Default)]
struct Options {
    weights_folder: PathBuf,
    threads: usize,
}

/// Sessions of one graph share its weights, and each has threads of its own.
struct Session {
    model: Arc<dyn Model>,
    threads: Threads,
}

#[derive(Clone)]
struct Shape {
    element: ElementType,
    dimensions: Vec<i64>,
}

struct Tensor {
    shape: Shape,
    data: *mut c_void,
    /// What `data` points into, for an output. An input's data belongs to the caller.
    _owned: Vec<f32>,
}

fn boxed<T, Handle>(value: T) -> *mut Handle {
    Box::into_raw(Box::new(value)).cast()
}

/// Stands for an object with no state: the environment, allocator and memory info.
fn stateless<Handle>() -> *mut Handle {
    NonNull::dangling().as_ptr()
}

unsafe fn give<T>(out: *mut T, value: T) -> OrtStatusPtr {
    out.write(value);
    OK
}

unsafe extern "system" fn release<T, Handle>(handle: *mut Handle) {
    if !handle.is_null() {
        drop(Box::from_raw(handle.cast::<T>()));
    }
}

unsafe fn session<'a>(handle: *const OrtSession) -> &'a Session {
    &*handle.cast()
}

unsafe fn options<'a>(handle: *const OrtSessionOptions) -> &'a mut Options {
    &mut *handle.cast_mut().cast()
}

unsafe fn tensor<'a>(handle: *const OrtValue) -> &'a Tensor {
    &*handle.cast()
}

unsafe fn shape<'a>(handle: *const OrtTensorTypeAndShapeInfo) -> &'a mut Shape {
    &mut *handle.cast_mut().cast()
}

unsafe fn slice<'a, T>(start: *const T, length: usize) -> &'a [T] {
    if length == 0 { &[] } else { std::slice::from_raw_parts(start, length) }
}

/// Turns an error or a panic into a status, since neither may cross the boundary.
fn guarded(work: impl FnOnce() -> Result<(), Failure>) -> OrtStatusPtr {
    let message = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => return OK,
        Ok(Err(error)) => error.to_string().replace('\0', " "),
        Err(_) => "the engine panicked".to_owned(),
    };
    ort::sys::stub::Error::new_sys(OrtErrorCode::ORT_FAIL, message)
}

fn name_at(names: &[String], index: usize) -> *mut c_char {
    CString::new(names.get(index).map_or("", String::as_str)).unwrap_or_default().into_raw()
}

#[allow(clippy::too_many_arguments)]
unsafe extern "system" fn run(
    handle: *mut OrtSession,
    _: *const OrtRunOptions,
    input_names: *const *const c_char,
    inputs: *const *const OrtValue,
    input_count: usize,
    output_names: *const *const c_char,
    output_count: usize,
    outputs: *mut *mut OrtValue,
) -> OrtStatusPtr {
    guarded(|| {
        let Session { model, threads } = session(handle);
        let place = |names: &[String], name: *const c_char| {
            let name = CStr::from_ptr(name).to_string_lossy();
            names.iter().position(|it| *it == name).ok_or_else(|| format!("the graph has no {name}"))
        };
        let mut fed = Vec::new();
        for (&name, &input) in slice(input_names, input_count).iter().zip(slice(inputs, input_count)) {
            let Tensor { shape: Shape { element, dimensions }, data, .. } = tensor(input);
            let shape: Vec<usize> = dimensions.iter().map(|&size| size as usize).collect();
            let values = match *element {
                FLOAT => Values::Floats(slice(data.cast(), shape.iter().product())),
                INT64 => Values::Integers(slice(data.cast(), shape.iter().product())),
                _ => return Err("an input must be of floats or integers".into()),
            };
            fed.push((place(&model.names().inputs, name)?, Given { shape, values }));
        }
        let wanted = slice(output_names, output_count).iter().map(|&name| place(&model.names().outputs, name));
        let results = model.run(&fed, &wanted.collect::<Result<Vec<_>, _>>()?, threads)?;
        for (index, super::Tensor { shape, values: mut owned }) in results.into_iter().enumerate() {
            let shape = Shape { element: FLOAT, dimensions: shape.iter().map(|&size| size as i64).collect() };
            outputs.add(index).write(boxed(Tensor { shape, data: owned.as_mut_ptr().cast(), _owned: owned }));
        }
        Ok(())
    })
}

/// Lists `Name(parameters) => body` for each call, and leaves the rest answering "unimplemented".
macro_rules! calls {
    ($api:ident: $($name:ident($($parameter:tt: $type:ty),*) => $body:expr;)*) => {$(
        $api.$name = {
            unsafe extern "system" fn call($($parameter: $type),*) -> OrtStatusPtr {
                $body
            }
            call
        };
    )*};
}

pub fn api() -> OrtApi {
    type Text = *const c_char;
    type Settings = *mut OrtSessionOptions;
    type Memory = *const OrtMemoryInfo;
    type Handle = *const OrtSession;
    type ShapeIn = *const OrtTensorTypeAndShapeInfo;
    type ShapeOut = *mut OrtTensorTypeAndShapeInfo;

    unsafe extern "system" fn device_type(_: Memory, out: *mut OrtMemoryInfoDeviceType) {
        out.write(OrtMemoryInfoDeviceType::OrtMemoryInfoDeviceType_CPU);
    }
    unsafe fn on_cpu(out: *mut Memory, count: usize) -> OrtStatusPtr {
        (0..count).for_each(|index| out.add(index).write(stateless()));
        OK
    }
    // No caller reads a declared shape, so every input and output is given as one of any length.
    fn declared(element: ElementType) -> *mut OrtTypeInfo {
        boxed(Shape { element, dimensions: vec![-1] })
    }

    let mut api = OrtApi {
        Run: run,
        MemoryInfoGetDeviceType: device_type,
        ReleaseSession: release::<Session, _>,
        ReleaseSessionOptions: release::<Options, _>,
        ReleaseValue: release::<Tensor, _>,
        ReleaseTypeInfo: release::<Shape, _>,
        ReleaseTensorTypeAndShapeInfo: release::<Shape, _>,
        ..ort::sys::stub::api()
    };
    calls! { api:
        CreateEnv(_: OrtLoggingLevel, _: Text, out: *mut *mut OrtEnv) => give(out, stateless());
        CreateEnvWithCustomLogger(_: OrtLoggingFunction, _: *mut c_void, _: OrtLoggingLevel, _: Text, out: *mut *mut OrtEnv) =>
            give(out, stateless());
        DisableTelemetryEvents(_: *const OrtEnv) => OK;
        CreateSessionOptions(out: *mut Settings) => give(out, boxed(Options::default()));
        CloneSessionOptions(handle: *const OrtSessionOptions, out: *mut Settings) => give(out, boxed(options(handle).clone()));
        SessionOptionsSetEpSelectionPolicy(_: Settings, _: ort::sys::OrtExecutionProviderDevicePolicy) => OK;
        SetSessionGraphOptimizationLevel(_: Settings, _: ort::sys::GraphOptimizationLevel) => OK;
        SetIntraOpNumThreads(handle: Settings, threads: i32) => give(&raw mut options(handle).threads, threads as usize);
        AddSessionConfigEntry(handle: Settings, key: Text, value: Text) => {
            if CStr::from_ptr(key).to_bytes() == WEIGHTS_FOLDER.as_bytes() {
                options(handle).weights_folder = CStr::from_ptr(value).to_string_lossy().into_owned().into();
            }
            OK
        };

        CreateSessionFromArray(_: *const OrtEnv, graph: *const c_void, length: usize, handle: *const OrtSessionOptions, out: *mut *mut OrtSession) =>
            guarded(|| {
                let Options { weights_folder, threads } = options(handle);
                let model = model::shared(slice(graph.cast(), length), weights_folder)?;
                out.write(boxed(Session { model, threads: Threads::new(*threads) }));
                Ok(())
            });
        SessionGetInputCount(handle: Handle, out: *mut usize) => give(out, session(handle).model.names().inputs.len());
        SessionGetOutputCount(handle: Handle, out: *mut usize) => give(out, session(handle).model.names().outputs.len());
        SessionGetInputName(handle: Handle, index: usize, _: *mut OrtAllocator, out: *mut *mut c_char) =>
            give(out, name_at(&session(handle).model.names().inputs, index));
        SessionGetOutputName(handle: Handle, index: usize, _: *mut OrtAllocator, out: *mut *mut c_char) =>
            give(out, name_at(&session(handle).model.names().outputs, index));
        SessionGetInputTypeInfo(_: Handle, _: usize, out: *mut *mut OrtTypeInfo) => give(out, declared(INT64));
        SessionGetOutputTypeInfo(_: Handle, _: usize, out: *mut *mut OrtTypeInfo) => give(out, declared(FLOAT));
        SessionGetMemoryInfoForInputs(_: Handle, out: *mut Memory, count: usize) => on_cpu(out, count);
        SessionGetMemoryInfoForOutputs(_: Handle, out: *mut Memory, count: usize) => on_cpu(out, count);

        GetAllocatorWithDefaultOptions(out: *mut *mut OrtAllocator) => give(out, stateless());
        CreateAllocator(_: Handle, _: Memory, out: *mut *mut OrtAllocator) => give(out, stateless());
        AllocatorGetInfo(_: *const OrtAllocator, out: *mut Memory) => give(out, stateless());
        // Names are all that the allocator ever hands out.
        AllocatorFree(_: *mut OrtAllocator, name: *mut c_void) => {
            drop(CString::from_raw(name.cast()));
            OK
        };
        CreateMemoryInfo(_: Text, _: OrtAllocatorType, _: i32, _: OrtMemType, out: *mut *mut OrtMemoryInfo) => give(out, stateless());
        MemoryInfoGetName(_: Memory, out: *mut Text) => give(out, c"Cpu".as_ptr());
        MemoryInfoGetId(_: Memory, out: *mut i32) => give(out, 0);
        MemoryInfoGetMemType(_: Memory, out: *mut OrtMemType) => give(out, OrtMemType::OrtMemTypeDefault);
        MemoryInfoGetType(_: Memory, out: *mut OrtAllocatorType) => give(out, OrtAllocatorType::OrtDeviceAllocator);

        GetOnnxTypeFromTypeInfo(_: *const OrtTypeInfo, out: *mut ONNXType) => give(out, ONNXType::ONNX_TYPE_TENSOR);
        CastTypeInfoToTensorInfo(info: *const OrtTypeInfo, out: *mut ShapeIn) => give(out, info.cast());
        CreateTensorTypeAndShapeInfo(out: *mut ShapeOut) => give(out, declared(FLOAT).cast());
        GetTensorElementType(info: ShapeIn, out: *mut ElementType) => give(out, shape(info).element);
        GetDimensionsCount(info: ShapeIn, out: *mut usize) => give(out, shape(info).dimensions.len());
        GetDimensions(info: ShapeIn, out: *mut i64, count: usize) => {
            shape(info).dimensions.iter().take(count).enumerate().for_each(|(index, &size)| out.add(index).write(size));
            OK
        };
        GetSymbolicDimensions(_: ShapeIn, out: *mut Text, count: usize) => {
            (0..count).for_each(|index| out.add(index).write(c"".as_ptr()));
            OK
        };
        SetTensorElementType(info: ShapeOut, element: ElementType) => give(&raw mut shape(info).element, element);
        SetDimensions(info: ShapeOut, sizes: *const i64, count: usize) => {
            shape(info).dimensions = slice(sizes, count).to_vec();
            OK
        };
        SetSymbolicDimensions(_: ShapeOut, _: *mut Text, _: usize) => OK;

        CreateTensorWithDataAsOrtValue(_: Memory, data: *mut c_void, _: usize, sizes: *const i64, count: usize, element: ElementType, out: *mut *mut OrtValue) =>
            give(out, boxed(Tensor { shape: Shape { element, dimensions: slice(sizes, count).to_vec() }, data, _owned: Vec::new() }));
        IsTensor(_: *const OrtValue, out: *mut i32) => give(out, 1);
        GetTensorMemoryInfo(_: *const OrtValue, out: *mut Memory) => give(out, stateless());
        GetTensorMutableData(value: *mut OrtValue, out: *mut *mut c_void) => give(out, tensor(value).data);
        GetTensorTypeAndShape(value: *const OrtValue, out: *mut ShapeOut) => give(out, boxed(tensor(value).shape.clone()));
        GetTensorElementTypeAndShapeDataReference(value: *const OrtValue, element: *mut ElementType, sizes: *mut *const i64, count: *mut usize) => {
            let Shape { element: known, dimensions } = &tensor(value).shape;
            element.write(*known);
            sizes.write(dimensions.as_ptr());
            give(count, dimensions.len())
        };
    }
    api
}
