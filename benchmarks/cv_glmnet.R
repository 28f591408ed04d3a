# Print cv.glmnet's best time and least error on a problem written by glmnet.py.
file <- commandArgs(trailingOnly = TRUE)[1]
values <- readBin(file, "double", file.size(file) / 8)
n <- values[1]
folds <- values[4 + 1:n]
y <- values[4 + n + 1:n]
entries <- matrix(values[-(1:(4 + 2 * n))], ncol = 3)
X <- Matrix::sparseMatrix(entries[, 1], entries[, 2], x = entries[, 3], dims = values[1:2])
if (!values[3]) X <- as.matrix(X)
invisible(loadNamespace("glmnet"))
times <- c()
while (length(times) < 3 && sum(times) < 5) {
  taken <- system.time(fit <- glmnet::cv.glmnet(X, y, foldid = folds, alpha = values[4]))
  times <- c(times, taken[["elapsed"]])
}
cat(min(times), min(fit$cvm))
