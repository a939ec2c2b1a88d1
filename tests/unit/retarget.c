/* The editing of PTX for sm_90a, on text shaped like that of NVIDIA's compiler. */
#include "unit.h"

#include "opencl/retarget.h"
#include "opencl/source.h"

#include <string.h>

static bool edit(const char *version, const char *target, const char *body, text *edited) {
  text ptx = {0};
  failure error = {0};
  text_format(&ptx, "//\n// Generated\n//\n\n.version %s\n.target %s\n%s", version, target, body);
  text_clear(edited);
  bool is_done = retarget_ptx(edited, text_string(&ptx), &error);
  assert_true(is_done ? !error.failed : strstr(error.message, "Hopper") != NULL);
  text_free(&ptx);
  return is_done;
}

UNIT(retargeting_changes_the_target_and_unmarks_whole_lines_only) {
  text edited = {0};
  assert_true(edit("9.0", "sm_90, texmode_independent",
                   "{\n\t// begin inline asm\n\t//@sm_90a wgmma.fence.sync.aligned;\n"
                   "\t//@ other;\n\tret; //@sm_90a trap;\n\t// .target sm_90\n//@sm_90a exit;",
                   &edited));
  assert_string_equal(text_string(&edited),
                      "//\n// Generated\n//\n\n.version 9.0\n.target sm_90a, texmode_independent\n"
                      "{\n\t// begin inline asm\nwgmma.fence.sync.aligned;\n"
                      "\t//@ other;\n\tret; //@sm_90a trap;\n\t// .target sm_90\nexit;");
  text_free(&edited);
}

UNIT(retargeting_needs_hopper_and_a_recent_driver) {
  text edited = {0};
  assert_true(edit("8.6", "sm_90", "", &edited));
  assert_true(edit("8.10", "sm_90\r", "", &edited));
  assert_false(edit("8.5", "sm_90", "", &edited));
  assert_false(edit("", "sm_90", "", &edited));
  assert_false(edit("9.0", "sm_89", "", &edited));
  assert_false(edit("9.0", "sm_100", "", &edited));
  assert_false(edit("9.0", "sm_900", "", &edited));
  assert_false(retarget_ptx(&edited, "\177ELF", &(failure){0}));
  assert_false(retarget_ptx(&edited, "", &(failure){0}));
  text_free(&edited);
}

static bool is_needed_by(const char *file) {
  text source = {0};
  assert_true(source_expand(&source, file, NULL, &(failure){0}));
  bool is_needed = retarget_is_needed(text_string(&source));
  text_free(&source);
  return is_needed;
}

UNIT(only_programs_with_marked_instructions_are_retargeted) {
  assert_true(is_needed_by("algebra/gemm_wgmma.cl"));
  assert_true(is_needed_by("probes/wgmma.cl"));
  assert_false(is_needed_by("algebra/gemm_tensor.cl"));
  assert_false(is_needed_by("probes/mma.cl"));
  assert_false(retarget_is_needed("//@{\n//@sm_90a is only a comment here\nkernel void f() {}"));
}
