# Prints the mean R-squared of 10,000 fits of 50 noise regressors on 100 rows.
RNGkind("L'Ecuyer-CMRG")
set.seed(1)
r2 <- parallel::mclapply(1:10000, function(replication) {
  y <- rnorm(100)
  fit <- .lm.fit(cbind(1, matrix(rnorm(5000), 100)), y)
  1 - sum(fit$residuals^2) / sum((y - mean(y))^2)
}, mc.cores = parallel::detectCores())
cat("answer", mean(unlist(r2)), "\n")
