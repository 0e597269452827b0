# From the project's root: micromamba create -f environment.yml (or conda env create -f environment.yml)
name: kmeans-em-course
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - filelock
  - ipywidgets
  - jupyterlab
  - matplotlib
  - msgspec
  - nbgrader
  - nbval
  - numpy
  - pandas
  - psutil
  - scikit-learn
  - scipy
  - tqdm
  - pip
  - pip:
      - -e .
