"""The files that travel between vaults: kits, bundles and updates; and merging them in."""
