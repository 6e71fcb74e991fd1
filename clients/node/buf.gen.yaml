version: v2
clean: true
inputs:
  - directory: ../../proto
plugins:
  - local: node_modules/.bin/protoc-gen-ts_proto
    out: src/generated
    strategy: all
    opt:
      - annotateFilesWithVersion=false
      - comments=false
      - enumsAsLiterals=true
      - importSuffix=.js
      - outputJsonMethods=false
      - outputServices=false
      - stringEnums=true
      - useJsTypeOverride=true
