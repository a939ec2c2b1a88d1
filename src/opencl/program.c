/* Looks for a program in the session, then in the run's cache, and only then compiles it. */
#include "opencl/program.h"

#include "base/heap.h"
#include "base/progress.h"
#include "base/random.h"
#include "opencl/binary_cache.h"
#include "opencl/retarget.h"
#include "opencl/source.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The key's slot, or else the least recently used one, emptied. */
static kept_program *slot_for(session *open, uint64_t key) {
  kept_program *slot = open->programs;
  for (kept_program *each = slot; each < open->programs + KEPT_PROGRAMS && slot->key != key; each++)
    if (each->key == key || each->last_use < slot->last_use)
      slot = each;
  if (slot->key != key) {
    if (slot->program)
      cl.ReleaseProgram(slot->program);
    *slot = (kept_program){0};
  }
  slot->last_use = ++open->uses;
  return slot;
}

static cl_program create_from_binary(const session *open, const text *binary, failure *error) {
  const unsigned char *bytes = (const unsigned char *)binary->bytes;
  cl_int status = CL_SUCCESS;
  cl_program program = cl.CreateProgramWithBinary(open->context, 1, &open->device->id,
                                                  &binary->length, &bytes, NULL, &status);
  return opencl_ok(status, "clCreateProgramWithBinary", error) ? program : NULL;
}

static cl_program load_binary(const session *open, uint64_t key, const char *options) {
  text binary = {0};
  cl_program program = NULL;
  if (binary_cache_load(key, &binary)) {
    progress(STAGE_LOADING_BINARY);
    program = create_from_binary(open, &binary, &(failure){0});
  }
  if (program && cl.BuildProgram(program, 1, &open->device->id, options, NULL, NULL)) {
    cl.ReleaseProgram(program);
    program = NULL;
  }
  text_free(&binary);
  progress(STAGE_COMPILING);
  return program;
}

bool program_add_binary(text *binary, cl_program program) {
  size_t length = 0;
  if (cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof length, &length, NULL) || !length)
    return false;
  unsigned char *bytes = heap_allocate(length, 1);
  bool is_read = !cl.GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL);
  if (is_read)
    text_add_bytes(binary, bytes, length);
  free(bytes);
  return is_read;
}

static void store_binary(cl_program program, uint64_t key) {
  text binary = {0};
  if (program_add_binary(&binary, program))
    binary_cache_store(key, binary.bytes, binary.length);
  text_free(&binary);
}

void program_add_log(text *log, const session *open, cl_program program) {
  size_t length = 0;
  cl.GetProgramBuildInfo(program, open->device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &length);
  char *whole = heap_allocate(length + 1, 1);
  cl.GetProgramBuildInfo(program, open->device->id, CL_PROGRAM_BUILD_LOG, length, whole, NULL);
  text_add(log, whole);
  free(whole);
}

static void explain_refusal(const session *open, cl_program program, const char *name, text *log,
                            failure *error) {
  size_t start = log->length;
  program_add_log(log, open, program);
  const char *whole = text_string(log) + start;
  const char *line = strcasestr(whole, "error");
  line = line ? line : whole + strspn(whole, " \r\n");
  while (line > whole && line[-1] != '\n')
    line--;
  int length = (int)strcspn(line, "\r\n");
  bool lacks_half = memmem(line, (size_t)length, "half", strlen("half")) &&
                    !device_computes_in(&open->device->facts, CLS_FP16);
  if (length)
    fail(error, "%s does not compile: %.*s%s", name, length, line,
         lacks_half ? "; the device lacks cl_khr_fp16" : "");
}

/* Returns the program, or releases it and returns NULL. */
static cl_program build(const session *open, cl_program program, program_recipe recipe, text *log,
                        failure *error) {
  cl_int status = cl.BuildProgram(program, 1, &open->device->id, recipe.options, NULL, NULL);
  if (status == CL_SUCCESS)
    return program;
  explain_refusal(open, program, recipe.name, log, error);
  opencl_ok(status, "clBuildProgram", error);
  cl.ReleaseProgram(program);
  return NULL;
}

/* Releases the program, and returns one built from its edited PTX, or NULL. */
static cl_program retarget(const session *open, cl_program program, program_recipe recipe,
                           text *log, failure *error) {
  text ptx = {0}, edited = {0};
  program_add_binary(&ptx, program);
  cl.ReleaseProgram(program);
  program = NULL;
  if (retarget_ptx(&edited, text_string(&ptx), error)) {
    text_add_bytes(&edited, "", 1); /* the driver's own PTX ends in a zero too */
    program = create_from_binary(open, &edited, error);
  }
  text_free(&ptx);
  text_free(&edited);
  return program ? build(open, program, recipe, log, error) : NULL;
}

static cl_program compile(const session *open, program_recipe recipe, text *log, failure *error) {
  cl_int status = CL_SUCCESS;
  cl_program program = cl.CreateProgramWithSource(open->context, 1, &recipe.source, NULL, &status);
  if (!opencl_ok(status, "clCreateProgramWithSource", error))
    return NULL;
  program = build(open, program, recipe, log, error);
  return program && retarget_is_needed(recipe.source) ? retarget(open, program, recipe, log, error)
                                                      : program;
}

bool program_describes_arguments(const char *options) {
  return strstr(options, "-cl-kernel-arg-info") != NULL;
}

static cl_program obtain(session *open, program_recipe recipe, bool retries, text *log,
                         failure *error) {
  text source = {0};
  cl_program program = NULL;
  open = open->owner ? open->owner : open;
  if (source_expand(&source, recipe.name, recipe.source, error)) {
    recipe.source = text_string(&source);
    uint64_t key = hash_string(hash_string(recipe.needs_source, recipe.source), recipe.options);
    kept_program *slot = slot_for(open, key);
    if (!slot->program && (retries || slot->key != key)) {
      uint64_t cache_key = hash_string(
          hash_string(hash_string(open->device->index, open->device->name), recipe.source),
          recipe.options);
      slot->key = key;
      if (binary_cache_is_on() && !recipe.needs_source)
        slot->program = load_binary(open, cache_key, recipe.options);
      if (!slot->program && (slot->program = compile(open, recipe, log, error)) &&
          binary_cache_is_on() && open->shares_binaries)
        store_binary(slot->program, cache_key);
    }
    program = slot->program;
  }
  text_free(&source);
  return program;
}

cl_program program_build(session *open, program_recipe recipe, text *log, failure *error) {
  return obtain(open, recipe, true, log, error);
}

/* Compilers print "5 errors generated" by themselves, which for a trial would only alarm. */
static cl_program obtain_quietly(session *opened, program_recipe recipe, bool retries, text *log,
                                 failure *error) {
  int terminal = dup(STDERR_FILENO), nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (terminal >= 0 && nowhere >= 0)
    dup2(nowhere, STDERR_FILENO);
  cl_program program = obtain(opened, recipe, retries, log, error);
  if (terminal >= 0) {
    dup2(terminal, STDERR_FILENO);
    close(terminal);
  }
  if (nowhere >= 0)
    close(nowhere);
  return program;
}

cl_program program_build_quietly(session *opened, program_recipe recipe, text *log,
                                 failure *error) {
  return obtain_quietly(opened, recipe, true, log, error);
}

cl_program program_try_build(session *opened, program_recipe recipe) {
  text log = {0};
  cl_program program = obtain_quietly(opened, recipe, false, &log, &(failure){0});
  text_free(&log);
  return program;
}

bool program_builds(session *opened, program_recipe recipe) {
  return program_try_build(opened, recipe) != NULL;
}
