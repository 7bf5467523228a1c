# All that make, make install and make test need, without root; see plypipe-install(7).
name: plypipe
channels: [conda-forge, nodefaults]
dependencies:
  # To build
  - gxx
  - make
  - libboost-devel
  - simdjson
  - nlohmann_json
  - fmt
  - xxhash
  - zstd
  - zlib
  - bzip2
  - xz
  - libarchive
  - libiconv
  - nettle
  - libhwy
  - onednn=*=omp*
  - eigen
  # To run
  - curl
  - duckdb-cli
  - gnuplot
  - numpy
  - pip
  # To test
  - bats-core
  - doctest
  - rapidcheck
  - jq
  - libxml2
  - parallel
  - procps-ng
  - time
