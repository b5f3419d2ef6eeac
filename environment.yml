# Everything the build needs, without root: micromamba create --file environment.yml
name: pwinfer
channels:
  - conda-forge
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake
  - ninja
  - cli11
  - eigen
  - fast_float
  - fmt
  - hdf5=*=nompi*
  - libboost-devel
  - libhwy
  - libiconv
  - libutf8proc
  - nlohmann_json
  - openmpi
  - tomlplusplus
  - zlib
