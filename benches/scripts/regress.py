"""Usage: regress.py SOLVER FILE FORMULA [CLUSTER]. Prints the table, then x1's estimate and standard error."""

import sys

import polars
import pyfixest

solver, file, formula, *cluster = sys.argv[1:]
fit = pyfixest.feols(
    formula,
    polars.read_csv(file).to_pandas(),
    vcov={"CRV1": cluster[0]} if cluster else "HC1",
    copy_data=False,
    store_data=False,
    lean=True,
    demeaner=pyfixest.LsmrDemeaner() if solver == "lsmr" else None,
)
print(fit.tidy())
print("answer", fit.coef()["x1"], fit.se()["x1"])
