//! The vector instructions that the kernels are written in, for each kind of x86 processor.
//!
//! A value of one of these types is only made once its instructions have been detected, and every load and store
//! checks its slice's length. That is all that the `unsafe` blocks rest on.

use std::arch::x86_64::*;

/// Kernels keep their sums in arrays of this many rows and vectors, of which an instruction set may use fewer.
pub const MOST_ROWS: usize = 6;
pub const MOST_VECTORS: usize = 4;

/// Code that calls these must be inlined into [`Simd::enabled`], or each instruction becomes a call.
pub trait Simd: Copy + Send + Sync + 'static {
    const NAME: &str;
    const LANES: usize;
    /// The rows and vectors of a product of bytes whose sums fit in the registers.
    const ROWS: usize;
    const VECTORS: usize;
    /// Whether [`Simd::dot_two`] is quicker than two of [`Simd::dot`].
    const PAIRS: bool = false;
    type Floats: Copy;
    type Integers: Copy;

    fn detect() -> Option<Self>;
    fn enabled<R>(self, work: impl FnOnce() -> R) -> R;

    fn splat(self, value: f32) -> Self::Floats;
    fn load(self, from: &[f32]) -> Self::Floats;
    fn store(self, values: Self::Floats, to: &mut [f32]);
    fn add(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn sub(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn mul(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn div(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn min(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn max(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    /// `a * b + c`
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats;
    fn round(self, values: Self::Floats) -> Self::Floats;
    /// `values * 2 ^ whole`
    fn scale(self, values: Self::Floats, whole: Self::Floats) -> Self::Floats;
    fn sum(self, values: Self::Floats) -> f32;
    fn greatest(self, values: Self::Floats) -> f32;
    /// Rounds each value to a byte.
    fn store_bytes(self, values: Self::Floats, to: &mut [u8]);

    fn splat_bytes(self, bytes: [u8; 4]) -> Self::Integers;
    fn load_bytes(self, from: &[u8]) -> Self::Integers;
    /// Adds to each lane the products of its four unsigned inputs and its four signed weights.
    fn dot(self, sums: Self::Integers, inputs: Self::Integers, weights: Self::Integers) -> Self::Integers;
    fn to_floats(self, values: Self::Integers) -> Self::Floats;

    /// Two of [`Simd::dot`], for weights that [`super::pairing`] has paired.
    #[inline(always)]
    fn dot_two(
        self,
        sums: Self::Integers,
        inputs: [Self::Integers; 2],
        weights: [Self::Integers; 2],
    ) -> Self::Integers {
        self.dot(self.dot(sums, inputs[0], weights[0]), inputs[1], weights[1])
    }

    /// Two to the power of each value, to about five digits. The bounds keep results from being subnormal, which is slow.
    #[inline(always)]
    fn exp2(self, values: Self::Floats) -> Self::Floats {
        let values = self.min(self.max(values, self.splat(-60.0)), self.splat(60.0));
        let whole = self.round(values);
        let (part, mut power) = (self.sub(values, whole), self.splat(0.009_666_4));
        for coefficient in [0.055_921_98, 0.240_223_5, 0.693_121, 1.0] {
            power = self.mul_add(power, part, self.splat(coefficient));
        }
        self.scale(power, whole)
    }
}

/// Lists `name(parameters) -> type = body` for each method.
macro_rules! instructions {
    ($($name:ident($($parameter:ident: $type:ty),*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name(self, $($parameter: $type),*) -> $result {
            unsafe { $body }
        }
    )*};
}

const NEAREST: i32 = _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC;

#[derive(Clone, Copy)]
pub struct Avx512(());

impl Simd for Avx512 {
    const NAME: &str = "AVX-512 VNNI";
    const LANES: usize = 16;
    const ROWS: usize = 6;
    const VECTORS: usize = 4;
    type Floats = __m512;
    type Integers = __m512i;

    fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vnni")).then_some(Self(()))
    }

    fn enabled<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512bw,avx512vnni")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        unsafe { enabled(work) }
    }

    instructions! {
        splat(value: f32) -> __m512 = _mm512_set1_ps(value);
        load(from: &[f32]) -> __m512 = _mm512_loadu_ps(from[..16].as_ptr());
        store(values: __m512, to: &mut [f32]) -> () = _mm512_storeu_ps(to[..16].as_mut_ptr(), values);
        add(a: __m512, b: __m512) -> __m512 = _mm512_add_ps(a, b);
        sub(a: __m512, b: __m512) -> __m512 = _mm512_sub_ps(a, b);
        mul(a: __m512, b: __m512) -> __m512 = _mm512_mul_ps(a, b);
        div(a: __m512, b: __m512) -> __m512 = _mm512_div_ps(a, b);
        min(a: __m512, b: __m512) -> __m512 = _mm512_min_ps(a, b);
        max(a: __m512, b: __m512) -> __m512 = _mm512_max_ps(a, b);
        mul_add(a: __m512, b: __m512, c: __m512) -> __m512 = _mm512_fmadd_ps(a, b, c);
        round(values: __m512) -> __m512 = _mm512_roundscale_ps::<NEAREST>(values);
        scale(values: __m512, whole: __m512) -> __m512 = _mm512_scalef_ps(values, whole);
        sum(values: __m512) -> f32 = _mm512_reduce_add_ps(values);
        greatest(values: __m512) -> f32 = _mm512_reduce_max_ps(values);
        store_bytes(values: __m512, to: &mut [u8]) -> () = {
            let whole = _mm512_max_epi32(_mm512_cvtps_epi32(values), _mm512_setzero_si512());
            _mm_storeu_si128(to[..16].as_mut_ptr().cast(), _mm512_cvtusepi32_epi8(whole));
        };
        splat_bytes(bytes: [u8; 4]) -> __m512i = _mm512_set1_epi32(i32::from_le_bytes(bytes));
        load_bytes(from: &[u8]) -> __m512i = _mm512_loadu_si512(from[..64].as_ptr().cast());
        dot(sums: __m512i, inputs: __m512i, weights: __m512i) -> __m512i = _mm512_dpbusd_epi32(sums, inputs, weights);
        to_floats(values: __m512i) -> __m512 = _mm512_cvtepi32_ps(values);
    }
}

#[derive(Clone, Copy)]
pub struct Avx2<const HAS_VNNI: bool>(());

impl<const HAS_VNNI: bool> Simd for Avx2<HAS_VNNI> {
    const NAME: &str = if HAS_VNNI { "AVX-VNNI" } else { "AVX2" };
    const LANES: usize = 8;
    const ROWS: usize = if HAS_VNNI { 6 } else { 4 };
    const VECTORS: usize = 2;
    const PAIRS: bool = !HAS_VNNI;
    type Floats = __m256;
    type Integers = __m256i;

    fn detect() -> Option<Self> {
        let has_avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
        (has_avx2 && (!HAS_VNNI || is_x86_feature_detected!("avxvnni"))).then_some(Self(()))
    }

    fn enabled<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,fma,avxvnni")]
        fn with_vnni<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[target_feature(enable = "avx2,fma")]
        fn without<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        unsafe { if HAS_VNNI { with_vnni(work) } else { without(work) } }
    }

    instructions! {
        splat(value: f32) -> __m256 = _mm256_set1_ps(value);
        load(from: &[f32]) -> __m256 = _mm256_loadu_ps(from[..8].as_ptr());
        store(values: __m256, to: &mut [f32]) -> () = _mm256_storeu_ps(to[..8].as_mut_ptr(), values);
        add(a: __m256, b: __m256) -> __m256 = _mm256_add_ps(a, b);
        sub(a: __m256, b: __m256) -> __m256 = _mm256_sub_ps(a, b);
        mul(a: __m256, b: __m256) -> __m256 = _mm256_mul_ps(a, b);
        div(a: __m256, b: __m256) -> __m256 = _mm256_div_ps(a, b);
        min(a: __m256, b: __m256) -> __m256 = _mm256_min_ps(a, b);
        max(a: __m256, b: __m256) -> __m256 = _mm256_max_ps(a, b);
        mul_add(a: __m256, b: __m256, c: __m256) -> __m256 = _mm256_fmadd_ps(a, b, c);
        round(values: __m256) -> __m256 = _mm256_round_ps::<NEAREST>(values);
        scale(values: __m256, whole: __m256) -> __m256 = {
            let exponents = _mm256_slli_epi32::<23>(_mm256_cvtps_epi32(whole));
            _mm256_castsi256_ps(_mm256_add_epi32(_mm256_castps_si256(values), exponents))
        };
        sum(values: __m256) -> f32 = {
            let four = _mm_add_ps(_mm256_castps256_ps128(values), _mm256_extractf128_ps::<1>(values));
            let two = _mm_add_ps(four, _mm_movehl_ps(four, four));
            _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)))
        };
        greatest(values: __m256) -> f32 = {
            let four = _mm_max_ps(_mm256_castps256_ps128(values), _mm256_extractf128_ps::<1>(values));
            let two = _mm_max_ps(four, _mm_movehl_ps(four, four));
            _mm_cvtss_f32(_mm_max_ss(two, _mm_movehdup_ps(two)))
        };
        store_bytes(values: __m256, to: &mut [u8]) -> () = {
            let whole = _mm256_cvtps_epi32(values);
            let shorts = _mm_packs_epi32(_mm256_castsi256_si128(whole), _mm256_extracti128_si256::<1>(whole));
            _mm_storel_epi64(to[..8].as_mut_ptr().cast(), _mm_packus_epi16(shorts, shorts));
        };
        splat_bytes(bytes: [u8; 4]) -> __m256i = _mm256_set1_epi32(i32::from_le_bytes(bytes));
        load_bytes(from: &[u8]) -> __m256i = _mm256_loadu_si256(from[..32].as_ptr().cast());
        dot(sums: __m256i, inputs: __m256i, weights: __m256i) -> __m256i = if HAS_VNNI {
            _mm256_dpbusd_avx_epi32(sums, inputs, weights)
        } else {
            // The compiler has bounded each pair of weights, so these sums of 16 bits cannot saturate.
            _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_maddubs_epi16(inputs, weights), _mm256_set1_epi16(1)))
        };
        dot_two(sums: __m256i, inputs: [__m256i; 2], weights: [__m256i; 2]) -> __m256i = {
            let shorts = _mm256_add_epi16(_mm256_maddubs_epi16(inputs[0], weights[0]), _mm256_maddubs_epi16(inputs[1], weights[1]));
            _mm256_add_epi32(sums, _mm256_madd_epi16(shorts, _mm256_set1_epi16(1)))
        };
        to_floats(values: __m256i) -> __m256 = _mm256_cvtepi32_ps(values);
    }
}
