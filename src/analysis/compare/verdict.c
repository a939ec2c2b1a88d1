/* Combines two intervals into one for their ratio, and judges that. */
#include "analysis/compare/verdict.h"

#include <math.h>

/* A case is judged on two figures, so each may raise 1% of false alarms if the case is to raise 2%.
   This widens a normal 95% interval to 99%; for Student's intervals it errs on the safe side. */
static const double widening = 2.576 / 1.960;

/* In logarithms the ratio is a difference, and independent errors add as squares. Each end takes
   the sides that push it its way, since a timing's interval is lopsided. */
interval speedup_between(interval base, interval other, bool lower_is_better) {
  interval above = lower_is_better ? base : other, below = lower_is_better ? other : base;
  double ratio = above.middle / below.middle;
  double down = hypot(log(above.middle / above.low), log(below.high / below.middle));
  double up = hypot(log(above.high / above.middle), log(below.middle / below.low));
  return (interval){ratio, ratio * exp(-down), ratio * exp(up)};
}

trend judge_speedup(interval speedup, double threshold) {
  double change = log(speedup.middle), least = log1p(threshold) + 1e-12;
  double down = change - log(speedup.low), up = log(speedup.high) - change;
  if (change > least && change > widening * down)
    return TREND_FASTER;
  if (-change > least && -change > widening * up)
    return TREND_SLOWER;
  return fabs(change) <= least && down <= least && up <= least ? TREND_SAME : TREND_UNCLEAR;
}
