# Finds the compiler and libraries. It runs no test program, so it cross-compiles.
AC_PREREQ([2.69])
AC_INIT([clsuite], [0.3.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux/autotools])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB

AC_CHECK_HEADER([yaml.h], [], [AC_MSG_ERROR([yaml.h is missing: install libyaml-dev])])
AC_SEARCH_LIBS([yaml_parser_initialize], [yaml], [],
  [AC_MSG_ERROR([libyaml is missing: install libyaml-dev])])
AC_CHECK_HEADER([CL/cl.h], [], [AC_MSG_ERROR([CL/cl.h is missing: install opencl-c-headers])])
AC_CHECK_DECL([CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR], [],
  [AC_MSG_ERROR([the OpenCL headers are too old: put those of 2022 or later in CPPFLAGS=-IFOLDER])],
  [[#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>]])
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([sqrt], [m])

# PEER(NAME, HEADER, LIBRARY, FUNCTION) sets HAVE_NAME, which builds that library's plugin.
AC_ARG_ENABLE([peers],
  [AS_HELP_STRING([--disable-peers], [build no plugins for the OpenCL libraries that are found])])
AC_DEFUN([PEER], [
  have_peer=no
  AS_IF([test "$enable_peers" != no], [
    AC_CHECK_HEADER([$2], [AC_CHECK_LIB([$3], [$4], [have_peer=yes], [], [-lOpenCL])], [],
      [AC_INCLUDES_DEFAULT])])
  AM_CONDITIONAL([HAVE_$1], [test "$have_peer" = yes])])
PEER([CLBLAST], [clblast_c.h], [clblast], [CLBlastSgemmWithTempBuffer])
PEER([CLFFT], [clFFT.h], [clFFT], [clfftBakePlan])
plain_cppflags=$CPPFLAGS
CPPFLAGS="$CPPFLAGS -DVKFFT_BACKEND=3" # its header is the whole library, and wants Vulkan otherwise
PEER([VKFFT], [vkFFT.h], [OpenCL], [clCreateKernel])
CPPFLAGS=$plain_cppflags

# The tests alone need these.
AC_CHECK_LIB([cmocka], [_cmocka_run_group_tests], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])
AC_ARG_VAR([PYTHON], [the Python that runs the tests; by default, the first that has pytest])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
