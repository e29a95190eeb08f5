# adika run --profile slurm
# Add your cluster's own names with: --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 50
# Each retry gets twice the memory and time, and takes up the job's checkpoint.
retries: 2
latency-wait: 60
# This fits any node. Training can use 8: --max-threads 8
max-threads: 2
