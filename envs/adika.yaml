# conda env create -f envs/adika.yaml && conda activate adika && bash envs/adika.post-deploy.sh
# With --software-deployment-method conda, Snakemake does the same for the rules.
name: adika
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - git
  - make
