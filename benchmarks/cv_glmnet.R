# Time cv.glmnet on a problem written by cross_validation.py: fold, y, then X.
arguments <- commandArgs(trailingOnly = TRUE)
if (!requireNamespace("glmnet", quietly = TRUE)) {
  cat("cv.glmnet skipped: it needs the glmnet package.\n")
  quit()
}
values <- readBin(arguments[1], "double", file.size(arguments[1]) / 8)
data <- matrix(values, as.integer(arguments[2]))
for (alpha in c(0.1, 0.5, 1)) {
  taken <- system.time(
    fit <- glmnet::cv.glmnet(data[, -(1:2)], data[, 2], foldid = data[, 1], alpha = alpha)
  )
  cat(sprintf("cv.glmnet, alpha = %g: error %.4f in %.1f s\n",
              alpha, min(fit$cvm), taken[["elapsed"]]))
}
