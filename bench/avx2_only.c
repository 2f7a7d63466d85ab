// Loaded with LD_PRELOAD, this makes a process believe that the processor has nothing newer than AVX2.
// Linux is asked to trap the CPUID instruction, which needs `cpuid_fault` among the flags in /proc/cpuinfo.
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <cpuid.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

static long allow_cpuid(int is_allowed) { return syscall(SYS_arch_prctl, ARCH_SET_CPUID, is_allowed); }

static void answer(int signal_number, siginfo_t *info, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (info->si_code != SI_KERNEL || *(unsigned short *)registers[REG_RIP] != 0xa20f) {
        signal(signal_number, SIG_DFL);
        return;
    }
    unsigned leaf = registers[REG_RAX], part = registers[REG_RCX], a, b, c, d;
    allow_cpuid(1);
    __cpuid_count(leaf, part, a, b, c, d);
    allow_cpuid(0);
    if (leaf == 7 && part == 0) {
        b &= bit_FSGSBASE | bit_BMI | bit_AVX2 | bit_BMI2 | bit_RDSEED | bit_ADX | bit_SHA;
        c = d = 0;
    } else if (leaf == 7) {
        a = b = c = d = 0;
    }
    registers[REG_RAX] = a, registers[REG_RBX] = b, registers[REG_RCX] = c, registers[REG_RDX] = d;
    registers[REG_RIP] += 2;
}

__attribute__((constructor)) static void trap_cpuid(void) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = answer, .sa_flags = SA_SIGINFO}, NULL);
    if (allow_cpuid(0) != 0) {
        perror("this processor cannot hide its instructions");
        _exit(1);
    }
}
