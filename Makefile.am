# One non-recursive build. build-aux/list-sources writes the lists that it includes.
AM_CPPFLAGS = -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I$(srcdir)/src -I$(srcdir)/src/base/public \
  -I$(srcdir)/src/plugin/public -DPLUGIN_FOLDER='"$(pkglibdir)"' -DSUITE_FOLDER='"$(suitesdir)"'
# Without contraction, inputs and references are the same on every processor.
AM_CFLAGS = -std=c11 -Wall -Wextra -ftree-vectorize -ffp-contract=off -fno-math-errno
ARFLAGS = cr

bin_PROGRAMS = runner
runner_SOURCES = src/cli/main.c
runner_LDADD = libclsuite.a

noinst_LIBRARIES = libclsuite.a
libclsuite_a_SOURCES =
nodist_libclsuite_a_SOURCES = generated/kernels.c
include_HEADERS = src/base/public/clsuite_types.h src/plugin/public/clsuite.h
pkgconfigdir = $(libdir)/pkgconfig
nodist_pkgconfig_DATA = clsuite.pc
kernel_files =

# Peer libraries are plugins, so that the runner depends on none. To Automake, each is a program.
pluginsdir = $(pkglibdir)
plugins_PROGRAMS =
peer_cflags = $(AM_CFLAGS) -fPIC -DCL_TARGET_OPENCL_VERSION=120
if HAVE_CLBLAST
plugins_PROGRAMS += plugins/clblast.so
endif
plugins_clblast_so_SOURCES = src/peers/clblast.c src/peers/clblast_conv.c \
  src/peers/clblast_conv.h src/peers/clblast_status.h
plugins_clblast_so_CFLAGS = $(peer_cflags)
plugins_clblast_so_LDFLAGS = -shared
plugins_clblast_so_LDADD = -lclblast -lOpenCL
if HAVE_CLFFT
plugins_PROGRAMS += plugins/clfft.so
endif
plugins_clfft_so_SOURCES = src/peers/clfft.c
plugins_clfft_so_CFLAGS = $(peer_cflags)
plugins_clfft_so_LDFLAGS = -shared
plugins_clfft_so_LDADD = -lclFFT -lOpenCL
if HAVE_VKFFT
plugins_PROGRAMS += plugins/vkfft.so
endif
plugins_vkfft_so_SOURCES = src/peers/vkfft.c
plugins_vkfft_so_CFLAGS = $(peer_cflags)
plugins_vkfft_so_LDFLAGS = -shared
plugins_vkfft_so_LDADD = -lOpenCL -lm

suitesdir = $(pkgdatadir)/suites
schemasdir = $(pkgdatadir)/schemas
dist_suites_DATA =
dist_schemas_DATA =
nobase_dist_doc_DATA =
dist_doc_DATA = README.md
dist_man_MANS = docs/runner.1
completionsdir = $(datadir)/bash-completion/completions
dist_completions_DATA = src/cli/runner.bash

EXTRA_DIST = $(kernel_files) .clang-format CHANGELOG.md LICENSE README.md bootstrap docs
EXTRA_DIST += build-aux/embed build-aux/fuzz build-aux/list-sources tests/run
EXTRA_DIST += .clang-tidy .flake8 build-aux/compile-flags build-aux/format build-aux/lint build-aux/tidy
EXTRA_DIST += build-aux/check-repeatability build-aux/compare-clpeak build-aux/compare-pytorch
EXTRA_DIST += build-aux/compare-opencv build-aux/survey
EXTRA_DIST += build-aux/cross-build build-aux/write-manual tests/arm/check tests/arm/large.yaml
CLEANFILES = generated/kernels.c clsuite.pc

generated/kernels.c: $(kernel_files) build-aux/embed Makefile
	$(AM_V_GEN)$(MKDIR_P) generated && \
	  $(SHELL) $(srcdir)/build-aux/embed $(srcdir) $(kernel_files) >$@.new && mv $@.new $@

# A plugin links against nothing, so there is no Libs line.
clsuite.pc: Makefile
	$(AM_V_GEN)printf '%s\n' 'includedir=$(includedir)' 'plugindir=$(pkglibdir)' '' \
	  'Name: clsuite' 'Description: The plugin interface of the clsuite benchmark runner' \
	  'Version: $(VERSION)' 'Cflags: -I$${includedir} -fPIC' >$@

check_PROGRAMS =
if HAVE_CMOCKA
check_PROGRAMS += tests/unit/units
endif
tests_unit_units_SOURCES =
tests_unit_units_LDADD = libclsuite.a -lcmocka

# Automake builds shared libraries only through libtool, but links a "program" with any flags.
check_PROGRAMS += tests/layer/faults.so
tests_layer_faults_so_SOURCES =
tests_layer_faults_so_CFLAGS = $(AM_CFLAGS) -fPIC
tests_layer_faults_so_LDFLAGS = -shared -Wl,-Bsymbolic

check-local: runner $(plugins_PROGRAMS) $(check_PROGRAMS)
	PYTHON='$(PYTHON)' $(SHELL) $(srcdir)/tests/run '$(abs_builddir)' $(TEST_ARGS)

EXTRA_PROGRAMS = tests/arm/count_work
tests_arm_count_work_LDADD = libclsuite.a
CLEANFILES += $(EXTRA_PROGRAMS)

check-arm: runner tests/arm/count_work
	$(SHELL) $(srcdir)/tests/arm/check $(ARCHITECTURES)

manual: runner
	$(SHELL) $(srcdir)/build-aux/write-manual ./runner >runner.1 && mv runner.1 $(srcdir)/docs/

distclean-local:
	rm -rf arm pocl-cache

.PHONY: check-arm manual

include src/sources.am
include kernels/sources.am
include suites/sources.am
include tests/sources.am
