"""The analysis kinds. Form, API schema, worker, page and PDF all derive from this list and never branch on a kind."""

from analysis.kinds.cutoff import CUTOFF
from analysis.kinds.kind import AnalysisKind
from analysis.kinds.logistic import LOGISTIC
from analysis.kinds.roc import ROC
from analysis.kinds.validation import VALIDATION

KINDS: dict[str, AnalysisKind] = {kind.key: kind for kind in (ROC, CUTOFF, LOGISTIC, VALIDATION)}

# What "Evaluate these markers" runs.
STANDARD_SET = (ROC, CUTOFF, LOGISTIC, VALIDATION)
