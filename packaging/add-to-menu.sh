#!/bin/sh
# Puts axle in this user's menu, and has its files open on a double click. Run it again if the folder moves.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/mime/packages"
{
    grep -v -e '^Exec=' -e '^Icon=' "$here/axle.desktop"
    printf 'Exec="%s/axle" %%f\nIcon=%s/axle.png\n' "$here" "$here"
} >"$data/applications/axle.desktop"
cp "$here/axle-mime.xml" "$data/mime/packages/axle.xml"
if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
echo "axle is in the menu."
