// Prints how many billion int8 operations one core does in a second, with nothing to wait for but the instructions.
// It counts a multiplication and an addition as two, and uses the best instructions that the processor admits to.
#include <cpuid.h>
#include <stdio.h>
#include <time.h>

#define ROUNDS 100000000L
#define SUMS "0,1,2,3,4,5,6,7,8,9,10,11"
#define EACH_SUM(code) __asm__ volatile(".irp sum," SUMS "\n" code "\n.endr" :::)

int main(void) {
    unsigned a, b, c, d, more;
    __cpuid_count(7, 1, more, b, c, d);
    __cpuid_count(7, 0, a, b, c, d);
    int has_512 = (c & bit_AVX512VNNI) != 0, has_vnni = (more & bit_AVXVNNI) != 0;
    clock_t start = clock();
    if (has_512)
        for (long round = 0; round < ROUNDS; round++) EACH_SUM("vpdpbusd %%zmm13, %%zmm14, %%zmm\\sum");
    else if (has_vnni)
        for (long round = 0; round < ROUNDS; round++) EACH_SUM("%{vex%} vpdpbusd %%ymm13, %%ymm14, %%ymm\\sum");
    else
        for (long round = 0; round < ROUNDS; round++)
            EACH_SUM("vpmaddubsw %%ymm13, %%ymm14, %%ymm12\nvpmaddwd %%ymm12, %%ymm15, %%ymm12\n"
                     "vpaddd %%ymm12, %%ymm\\sum, %%ymm\\sum");
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    printf("%.0f %s\n", ROUNDS * 12.0 * (has_512 ? 128 : 64) / seconds / 1e9, has_512 ? "AVX-512 VNNI" : has_vnni ? "AVX-VNNI" : "AVX2");
}
