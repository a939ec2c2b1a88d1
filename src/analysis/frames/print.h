/* Pipelines for a terminal or as Markdown. Each function returns whether it printed anything. */
#ifndef ANALYSIS_FRAMES_PRINT_H
#define ANALYSIS_FRAMES_PRINT_H

#include "analysis/frames/choice.h"
#include "analysis/grid.h"

/* Prints each chain's stages, with their times and shares. */
bool print_stages(row_list rows, text_style style, arena *pool);

/* Prints what to ship: one table for frames that ran back to back, and one for paced frames. */
bool print_frame_choices(frame_choices choices, text_style style, arena *pool);

#endif
