# All that builds Hamlet without root. See docs/guides/install.md.
name: hamlet
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binutils
  - cmake >=3.25
  - gcc
  - gxx
  - ninja
  - nodejs >=18.19
  - pkg-config
  - python >=3.9

  - libboost-devel
  - bubblewrap
  - cli11
  - fmt
  - libabseil
  - libcurl
  - libgrpc
  - libprotobuf
  - libseccomp
  - libsqlite
  - libutf8proc
  - lua 5.4.*
  - nlohmann_json
  - openssl
  - pugixml
  # Older ones carry an fmt of their own, which would clash with ours.
  - spdlog >=1.15
  - tomlplusplus
  - zlib
  - zstd
