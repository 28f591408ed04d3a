"""The generalised Lasso, ½‖y − Xb‖² + λ‖Db‖₁, by reduction to `lasso_path`."""
