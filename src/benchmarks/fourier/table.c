/* Lays out tables, and computes their entries. */
#include "benchmarks/fourier/table.h"

#include "benchmarks/fourier/host_dft.h"

#include <stdio.h>

struct table_section {
  enum { ROOTS, CHIRP, FILTER } kind;
  uint64_t start, count, step, order;
  host_points filter; /* computed when it is first needed */
  table_section *next;
};

static uint64_t add_section(cls_job *job, constant_table *table, table_section wanted) {
  table_section *section = cls_allocate(job, 1, sizeof *section);
  *section = wanted;
  section->start = table->entries;
  *(table->last ? &table->last->next : &table->first) = section;
  table->last = section;
  table->entries += section->count;
  return section->start;
}

uint64_t table_add_roots(cls_job *job, constant_table *table, uint64_t count, uint64_t step,
                         uint64_t order) {
  return add_section(job, table,
                     (table_section){.kind = ROOTS, .count = count, .step = step, .order = order});
}

uint64_t table_add_chirp(cls_job *job, constant_table *table, uint64_t count, uint64_t length) {
  return add_section(job, table, (table_section){.kind = CHIRP, .count = count, .order = length});
}

uint64_t table_add_filter(cls_job *job, constant_table *table, uint64_t count, uint64_t length) {
  return add_section(job, table, (table_section){.kind = FILTER, .count = count, .order = length});
}

static complex_number entry_of(cls_job *job, table_section *section, uint64_t k) {
  if (section->kind == ROOTS)
    return root_of_unity(k * section->step, section->order);
  if (section->kind == CHIRP)
    return chirp_point(k, section->order);
  if (!section->filter.re) {
    host_fft padded = host_fft_plan(job, (size_t)section->count, 1);
    section->filter = chirp_filter(job, (size_t)section->order, &padded);
  }
  return host_get(section->filter, (size_t)k);
}

static void generate(cls_job *job, const void *context, uint64_t first, size_t count,
                     double *values) {
  table_section *section = ((const constant_table *)context)->first;
  for (size_t at = 0; at < count; at += 2) {
    uint64_t index = (first + at) / 2;
    while (section && index >= section->start + section->count)
      section = section->next;
    /* A table without sections still has one entry, as no buffer can be empty. */
    complex_number entry =
        section ? entry_of(job, section, index - section->start) : (complex_number){1, 0};
    values[at] = entry.re;
    values[at + 1] = entry.im;
  }
}

cls_argument table_declare(cls_job *job, const constant_table *table, unsigned *declared) {
  enum { NAME_BYTES = 16 };
  char *name = cls_allocate(job, NAME_BYTES, 1);
  snprintf(name, NAME_BYTES, "table%u", ++*declared);
  constant_table *kept = cls_allocate(job, 1, sizeof *kept);
  *kept = *table;
  cls_declare(job, .name = name, .role = CLS_TABLE, .type = cls_arithmetic_type(job->precision),
              .shape = {cls_max(1, table->entries)}, .is_complex = true, .generate = generate,
              .context = kept);
  return cls_arg_buffer(name);
}
