#!/usr/bin/env bats
load common

# A system that has every package but lowdown, and an apt-get that only writes down what it is asked.
fake_system() {
  mkdir fake
  grep -v '^#' "$ROOT/pipelines/setup/packages.txt" | xargs -n 1 | grep -vx lowdown | sed 's/^/installed /' > status
  echo 'config-files lowdown' >> status
  printf '#!/bin/sh\ncat status\n' > fake/dpkg-query
  printf '#!/bin/sh\necho "%s" | tee -a apt.log\n' "\$*" > fake/apt-get
  printf '#!/bin/sh\nexec "%s"\n' "\$@" > fake/sudo
  chmod +x fake/*
  PATH=$PWD/fake:$PATH
  unset INSTALL_PACKAGES
}

@test "only missing packages are installed, and it says so" {
  fake_system
  run -0 "$ROOT/pipelines/setup/packages" build
  [[ -z $output && ! -e apt.log ]]
  run -0 "$ROOT/pipelines/setup/packages" man
  says 'Installing lowdown (make INSTALL_PACKAGES=no skips this)'
  says '--no-remove --no-install-recommends lowdown'
}

@test "a package that provides the wanted one is left in its place" {
  fake_system
  sed -i 's/^installed gnuplot-nox$/installed gnuplot-qt gnuplot, gnuplot-nox (= 5.4), gnuplot-x11/' status
  run -0 "$ROOT/pipelines/setup/packages" demo
  [[ -z $output && ! -e apt.log ]]
}

@test "INSTALL_PACKAGES=no only names them" {
  fake_system
  run -0 env INSTALL_PACKAGES=no "$ROOT/pipelines/setup/packages" man
  says lowdown
  [[ ! -e apt.log ]]
}

@test "a system without apt gets the list" {
  mkdir bare
  for program in bash dirname sed xargs sort echo; do ln -s "$(type -P $program)" bare/; done
  run -0 env PATH="$PWD/bare" "$ROOT/pipelines/setup/packages" build
  says 'not Debian or Ubuntu'
  says libzstd-dev
}

@test "a release that is too old is refused before anything is installed" {
  needs apt-get
  printf 'ID=ubuntu\nVERSION_ID="22.04"\n' > release
  OS_RELEASE=release INSTALL_PACKAGES=yes run -1 "$ROOT/pipelines/setup/packages" build
  says 'Ubuntu 24.04 or later'
}
