/** The notes that every assembly file ends with. */

/**
 * The linker turns off a program's non-executable stack, CET, BTI or GCS if one object lacks its
 * note, even an object with no code. The routines are called directly and return to their caller,
 * so they need no landing pad. GCC for bare metal emits no stack note, and its linker warns if only
 * some objects have one.
 */
export const ELF_NOTES = `#if defined(__ELF__) && (defined(__unix__) || defined(__clang__))
.section .note.GNU-stack, "", %progbits
#endif

#if defined(__ELF__) && defined(__CET__)
#define PROPERTY_TYPE 0xc0000002 /* GNU_PROPERTY_X86_FEATURE_1_AND */
#define PROPERTY_BITS (__CET__ & 3) /* IBT, SHSTK */
#elif defined(__ELF__) && defined(__aarch64__)
#define PROPERTY_TYPE 0xc0000000 /* GNU_PROPERTY_AARCH64_FEATURE_1_AND */
#define PROPERTY_BITS 7 /* BTI, PAC, GCS: there is no arm64 code here */
#endif
#ifdef PROPERTY_TYPE
.section .note.gnu.property, "a", %note
.balign __SIZEOF_POINTER__
.long 4, 8 + __SIZEOF_POINTER__, 5 /* sizes of the name and the property; NT_GNU_PROPERTY_TYPE_0 */
.asciz "GNU"
.long PROPERTY_TYPE, 4, PROPERTY_BITS
.balign __SIZEOF_POINTER__
#endif
`;
