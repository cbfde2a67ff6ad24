/* A whole BIOS: from reset to 64-bit mode with AVX-512, then into the program. image.ld has the layout. */
#define ROM(label) (0xf0000 + label - rom)
#define PAGE_TABLES 0x1000

    .section .rom, "ax"
    .code16
rom:
    /* Three levels of tables map the first 16 MiB to themselves, in pages of 2 MiB, and the ROM after them. */
    movl $PAGE_TABLES + 0x1003, PAGE_TABLES
    movl $PAGE_TABLES + 0x2003, PAGE_TABLES + 0x1000
    .irp page, 0, 1, 2, 3, 4, 5, 6, 7
    movl $\page << 21 | 0x83, PAGE_TABLES + 0x2000 + 8 * \page
    .endr
    movl $0xffe00083, PAGE_TABLES + 0x2000 + 8 * 8
    mov $PAGE_TABLES, %eax
    mov %eax, %cr3
    mov $0x40620, %eax /* PAE, OSFXSR, OSXMMEXCPT, OSXSAVE */
    mov %eax, %cr4
    mov $0xc0000080, %ecx /* EFER: long mode */
    mov $0x100, %eax
    xor %edx, %edx
    wrmsr
    lgdtl %cs:descriptors - rom
    mov $0x80000003, %eax /* paging, protection, a coprocessor */
    mov %eax, %cr0
    ljmpl $8, $ROM(long_mode)

    .code64
long_mode:
    xor %ecx, %ecx /* XCR0: the x87, SSE, AVX and AVX-512 registers */
    mov $0xe7, %eax
    xsetbv
    mov $16 << 20, %esi
    mov $1 << 20, %edi
    mov $0x1f0000, %ecx
    rep movsb
    mov $16 << 20, %esp
    mov $run_image, %eax
    call *%rax

descriptors: /* Entry 0 is never loaded, so it holds the table's own size and address. */
    .word 15
    .long ROM(descriptors)
    .word 0
    .quad 0x00209b0000000000 /* 64-bit code */

    .org 0xfff0 /* where the processor starts */
    .code16
    ljmp $0xf000, $0
    .org 0x10000

    .section .note.GNU-stack, "", @progbits
