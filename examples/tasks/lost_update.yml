format_version: '2.0'
input_files: '../lost_update.c'
properties:
  - property_file: unreach-call.prp
    expected_verdict: false
  - property_file: no-data-race.prp
    expected_verdict: false
options:
  language: C
  data_model: LP64
