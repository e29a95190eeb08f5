# Snakemake reads this by itself, because it stands beside the Snakefile.
rerun-incomplete: true
