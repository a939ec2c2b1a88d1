/* Linux's /dev/dma_heap/system, by replacing the C library's open and ioctl. The heap and each
   dma-buf is a file in memory, so the program's own mmap, dup and close work on them. */
#include "imports.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <linux/dma-heap.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { HEAP_LENGTH = 1 }; /* tells the heap's file from a dma-buf, which has whole pages */

/* What a program with 64-bit file offsets calls. */
int replaced_open(const char *path, int flags, ...) __asm__("open64");
int replaced_ioctl(int descriptor, unsigned long code, ...) __asm__("ioctl");

static int fail_with(int code) {
  errno = code;
  return -1;
}

static int new_file(const char *name, size_t bytes, bool closes_on_exec) {
  int file = memfd_create(name, MFD_ALLOW_SEALING | (closes_on_exec ? MFD_CLOEXEC : 0));
  require(file >= 0 && ftruncate(file, (off_t)bytes) == 0, "cannot make a file in memory");
  return file;
}

static struct stat facts_of(int descriptor) {
  struct stat facts = {0};
  fstat(descriptor, &facts);
  return facts;
}

/* Android lets programs only read the heap's device. */
int replaced_open(const char *path, int flags, ...) {
  if (strcmp(path, "/dev/dma_heap/system") == 0)
    return (flags & O_ACCMODE) == O_RDONLY ? new_file("mock-heap", HEAP_LENGTH, flags & O_CLOEXEC)
                                           : fail_with(EACCES);
  va_list arguments;
  va_start(arguments, flags);
  mode_t mode =
      (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(arguments, mode_t) : 0;
  va_end(arguments);
  return (int)syscall(SYS_openat, AT_FDCWD, path, flags | O_LARGEFILE, mode);
}

static int allocate(int heap, struct dma_heap_allocation_data *wanted) {
  if (facts_of(heap).st_size != HEAP_LENGTH)
    return fail_with(ENOTTY);
  if (!wanted->len || wanted->fd || wanted->heap_flags ||
      (wanted->fd_flags & ~(unsigned)DMA_HEAP_VALID_FD_FLAGS))
    return fail_with(EINVAL);
  if (is_refused("allocate"))
    return fail_with(ENOMEM);
  size_t page = (size_t)sysconf(_SC_PAGESIZE), bytes = (wanted->len + page - 1) / page * page;
  int file = new_file("mock-dma-buf", bytes, wanted->fd_flags & O_CLOEXEC);
  if ((wanted->fd_flags & O_ACCMODE) != O_RDWR || is_refused("mmap"))
    fcntl(file, F_ADD_SEALS, F_SEAL_WRITE);
  allocation_add(DMA_BUF, bytes, NULL)->inode = facts_of(file).st_ino;
  wanted->fd = (unsigned)file;
  return 0;
}

allocation *dma_buf_of(int descriptor) {
  ino_t inode = facts_of(descriptor).st_ino;
  allocation *each = allocation_after(NULL);
  while (each && (each->kind != DMA_BUF || each->inode != inode))
    each = allocation_after(each);
  return each;
}

/* Changes the file's first byte, and looks for the change at the address. */
bool is_mapping_of(int descriptor, const void *address) {
  const volatile char *first = address;
  char changed = (char)~*first;
  return pwrite(descriptor, &changed, 1, 0) == 1 && *first == changed;
}

static int synchronize(int descriptor, const struct dma_buf_sync *sync) {
  static _Thread_local unsigned calls;
  allocation *self = dma_buf_of(descriptor);
  if (!self)
    return fail_with(ENOTTY);
  require(descriptor != self->drivers_descriptor, "a descriptor was used after its import");
  if ((sync->flags & ~(unsigned)DMA_BUF_SYNC_VALID_FLAGS_MASK) || !(sync->flags & DMA_BUF_SYNC_RW))
    return fail_with(EINVAL);
  if (setting("interrupt") && ++calls % 2)
    return fail_with(calls % 4 == 1 ? EINTR : EAGAIN);
  bool ends = sync->flags & DMA_BUF_SYNC_END, writes = sync->flags & DMA_BUF_SYNC_WRITE;
  if (is_refused(ends ? "end" : "begin"))
    return fail_with(EIO);
  ssize_t moved = (ssize_t)self->bytes;
  if (!ends && access_begin(self, writes))
    moved = pwrite(descriptor, self->memory, self->bytes, 0);
  if (ends && access_end(self, writes))
    moved = pread(descriptor, self->memory, self->bytes, 0);
  require(moved == (ssize_t)self->bytes, "cannot reach a dma-buf's file");
  return 0;
}

int replaced_ioctl(int descriptor, unsigned long code, ...) {
  va_list arguments;
  va_start(arguments, code);
  void *argument = va_arg(arguments, void *);
  va_end(arguments);
  if (code != DMA_HEAP_IOCTL_ALLOC && code != DMA_BUF_IOCTL_SYNC)
    return (int)syscall(SYS_ioctl, descriptor, code, argument);
  HOLD(imports_lock);
  return code == DMA_BUF_IOCTL_SYNC ? synchronize(descriptor, argument)
                                    : allocate(descriptor, argument);
}
