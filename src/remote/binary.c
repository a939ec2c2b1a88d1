/* Reads ELF headers, and matches them with the names that machines give themselves. */
#include "remote/binary.h"

#include "base/files.h"

#include <elf.h>
#include <errno.h>
#include <fnmatch.h>
#include <string.h>

enum { LARGEST_BINARY = 256 << 20, HEADERS_BYTES = 4096 };

static const struct processor {
  unsigned number;
  bool is_64_bit;
  const char *name, *abi;
  const char *machines, *hosts; /* patterns: its own machines, and those that may also run it */
} processors[] = {{EM_AARCH64, true, "aarch64", "arm64-v8a", "aarch64", ""},
                  {EM_ARM, false, "arm", "armeabi-v7a", "armv*", "aarch64"},
                  {EM_X86_64, true, "x86_64", "x86_64", "x86_64", ""},
                  {EM_386, false, "i686", "x86", "i?86", "x86_64"},
                  {EM_RISCV, true, "riscv64", "riscv64", "riscv64", ""},
                  {EM_PPC64, true, "ppc64le", "ppc64le", "ppc64le", ""}};

bool binary_read(binary *file, const char *path, failure *error) {
  *file = (binary){.path = path};
  if (!file_read(path, LARGEST_BINARY, &file->contents))
    return fail(error, "cannot read %s: %s", path, strerror(errno));
  const unsigned char *bytes = (const unsigned char *)file->contents.bytes;
  size_t length = file->contents.length, at = offsetof(Elf32_Ehdr, e_machine);
  if (length < sizeof(Elf64_Ehdr) || memcmp(bytes, ELFMAG, SELFMAG) != 0)
    return fail(error, "%s is no program for Linux or Android", path);
  file->processor = bytes[at] + 256U * bytes[at + 1];
  file->is_64_bit = bytes[EI_CLASS] == ELFCLASS64;
  /* Linkers put the loader's path right after the headers. */
  static const char loader[] = "/system/bin/linker";
  file->is_for_android =
      memmem(bytes, length < HEADERS_BYTES ? length : HEADERS_BYTES, loader, sizeof loader - 1);
  return true;
}

static const struct processor *processor_of(const binary *file) {
  for (size_t at = 0; at < CLS_LENGTH(processors); at++)
    if (processors[at].number == file->processor && processors[at].is_64_bit == file->is_64_bit)
      return &processors[at];
  return NULL;
}

void binary_describe(text *target, const binary *file) {
  const struct processor *known = processor_of(file);
  if (!known)
    text_format(target, "ELF machine %u", file->processor);
  else if (file->is_for_android)
    text_format(target, "Android %s", known->abi);
  else
    text_format(target, "Linux %s", known->name);
}

static bool is_listed(const char *list, const char *word) {
  size_t length = strlen(word);
  for (const char *at = strstr(list, word); at; at = strstr(at + 1, word))
    if ((at == list || at[-1] == ',') && (!at[length] || at[length] == ','))
      return true;
  return false;
}

/* 0 if it cannot run. One for the other system runs only if it needs no library, so it is last. */
static int fitness(const binary *file, const char *machine, const char *abis) {
  const struct processor *known = processor_of(file);
  bool is_android = abis[0];
  if (!known)
    return 0;
  bool is_native = fnmatch(known->machines, machine, 0) == 0;
  if (is_android ? !is_listed(abis, known->abi)
                 : !is_native && fnmatch(known->hosts, machine, 0) != 0)
    return 0;
  return 1 + is_native + 2 * (file->is_for_android == is_android);
}

const binary *binary_choose(const binary *files, size_t count, const char *machine,
                            const char *abis) {
  const binary *best = NULL;
  for (size_t at = 0; at < count; at++)
    if (fitness(&files[at], machine, abis) > (best ? fitness(best, machine, abis) : 0))
      best = &files[at];
  return best;
}
