# shellcheck shell=bash
# What the cross builds share: fetching Debian's packages from this machine's mirrors without
# installing them, and starting an emulated program.

# open_archive FOLDER ARCHITECTURE: after it, `archive` is an apt-get with its own lists in FOLDER.
open_archive() {
    mkdir -p "$1"/{lists,archives}/partial "$1/no-parts"
    touch "$1/status"
    # shellcheck disable=SC2016  # apt fills these in.
    local mirror='$(REPO_URI) $(RELEASE) $(COMPONENT)'
    local keys='[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]'
    apt-get indextargets --no-release-info --format "$mirror" 'Identifier: Packages' |
        grep -E " $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release) main$" |
        sort -u | sed "s|.*|deb $keys &\ndeb-src $keys &|" >"$1/sources.list"
    archive_options=(-qq -o "APT::Architecture=$2" -o "APT::Architectures=$2"
        -o "APT::Sandbox::User=$(id -un)" -o "Dir::Cache=$1" -o "Dir::State=$1"
        -o "Dir::State::Status=$1/status" -o "Dir::Etc::SourceList=$1/sources.list"
        -o "Dir::Etc::SourceParts=$1/no-parts")
    archive update
}

archive() { apt-get "${archive_options[@]}" "$@" </dev/null; }

# unpack FOLDER DEB...
unpack() {
    local package
    for package in "${@:2}"; do dpkg-deb --extract "$package" "$1"; done
}

# wrap SCRIPT COMMAND...: writes a script that runs the command with its own arguments too.
wrap() {
    printf '#!/bin/bash\nexec %s"$@"\n' "$(printf '%q ' "${@:2}")" >"$1"
    chmod +x "$1"
}
