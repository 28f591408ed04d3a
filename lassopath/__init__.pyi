from . import nmr as nmr
from . import plot as plot
from .datasets import load_diabetes as load_diabetes
from .engine.solve import lasso_path as lasso_path
from .engine.solve import lasso_path_gram as lasso_path_gram
from .errors import CertificationError as CertificationError
from .errors import PathTooLargeError as PathTooLargeError
from .inference.active_set.build import active_set_rule as active_set_rule
from .path.lasso_path import LassoPath as LassoPath
from .path.storage import load as load

__version__: str
from .theory.optimality.check import check_optimality as check_optimality
from .theory.projection import project_null_polytope as project_null_polytope
from .theory.projection import soft_threshold as soft_threshold
from .theory.pursuit.basis_pursuit import basis_pursuit as basis_pursuit
from .theory.pursuit.identifiable import is_identifiable as is_identifiable
from .theory.rational.path import rational_path as rational_path
from .theory.solutions.solution_set import solution_set as solution_set
from .theory.uniqueness.design import always_unique as always_unique
from .theory.uniqueness.intervals import uniqueness as uniqueness
from .tuning.criteria import information_criterion as information_criterion
from .tuning.cross_validation import cross_validate as cross_validate
from .tuning.relaxed import refit as refit
