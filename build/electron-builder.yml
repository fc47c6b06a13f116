# Signing comes from the environment: see docs/install.md.
appId: app.barnraiser.desktop
artifactName: Barnraiser-${version}-${os}-${arch}.${ext}
icon: assets/icons/icon.png
electronLanguages: [en, en-US]
# The native binaries come prebuilt, and load in Node and Electron alike.
npmRebuild: false
publish: null

files:
  - out/{main,preload,renderer}/**
  - "!out/*/licenses.json"
  - "!node_modules/node-addon-api"
  - "!node_modules/better-sqlite3/{deps,src,binding.gyp}"
  - "!node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)"
  - "!node_modules/@vscode/ripgrep-!(${platform}-${arch})"
asarUnpack:
  - node_modules/better-sqlite3/prebuilds/*
  - node_modules/@vscode/ripgrep-*/bin/*
extraResources:
  - LICENSE
  - { from: out/THIRD-PARTY-NOTICES.md, to: THIRD-PARTY-NOTICES.md }

electronFuses:
  # With any of these three, another program could run its own code with the permissions that the user gave the app.
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  # The page has a scheme of its own.
  grantFileProtocolExtraPrivileges: false
  # Setting a fuse breaks the signature, without which an Apple silicon Mac starts nothing.
  resetAdHocDarwinSignature: true

mac:
  category: public.app-category.developer-tools
  target: [{ target: dmg, arch: [arm64, x64] }]
win:
  target: nsis
linux:
  category: Development
  executableName: barnraiser
  maintainer: The Barnraiser contributors
  target: [AppImage, deb]
deb:
  recommends: [git, bubblewrap]
