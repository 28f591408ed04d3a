# Time lars or glmnet on a problem written by peers.py, and write back its answer.
arguments <- commandArgs(trailingOnly = TRUE)
package <- arguments[1]
if (!requireNamespace(package, quietly = TRUE)) quit()
size <- as.integer(arguments[3:5])
n <- size[1]
p <- size[2]
input <- file(file.path(arguments[2], "problem"), "rb")
X <- matrix(readBin(input, "double", n * p), n, p)
y <- readBin(input, "double", n)
close(input)

fit <- function() {
  if (package == "glmnet") {
    return(glmnet::glmnet(X, y, standardize = FALSE, intercept = FALSE))
  }
  lars::lars(X, y, normalize = FALSE, intercept = FALSE, use.Gram = n > p,
             max.steps = size[3])
}
best <- Inf
before <- sum(gc(reset = TRUE)[, 2])
deadline <- Sys.time() + 3
while (Sys.time() < deadline) {
  start <- Sys.time()
  result <- fit()
  taken <- as.numeric(Sys.time() - start, units = "secs")
  if (best == Inf) peak <- sum(gc()[, 6]) - before
  best <- min(best, taken)
}
if (package == "glmnet") {
  lambdas <- result$lambda * n
  coefs <- as.matrix(result$beta)
} else {
  coefs <- t(result$beta)
  last <- max(abs(crossprod(X, y - X %*% coefs[, ncol(coefs)])))
  lambdas <- c(result$lambda[seq_len(ncol(coefs) - 1)], last)
}
writeBin(c(best, peak, length(lambdas), lambdas, coefs),
         file.path(arguments[2], "answer"))
