# Snakemake reads this by itself, because it stands beside the Snakefile.
rerun-incomplete: true
# The default starts a solver whenever a job ends.
scheduler: greedy
