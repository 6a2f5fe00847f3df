<?xml version="1.0"?>
<!-- The competition's concurrency tasks, under its limits. Paths are relative to this file, and
     expect SV-Benchmarks beside the project. -->
<benchmark tool="toolinfo.facet" timelimit="15 min" hardtimelimit="16 min" memlimit="15 GB" cpuCores="4">
  <resultfiles>witness.graphml</resultfiles>
  <option name="--witness">witness.graphml</option>

  <rundefinition name="unreach-call">
    <propertyfile>../../sv-benchmarks/c/properties/unreach-call.prp</propertyfile>
  </rundefinition>
  <rundefinition name="no-data-race">
    <propertyfile>../../sv-benchmarks/c/properties/no-data-race.prp</propertyfile>
  </rundefinition>
  <rundefinition name="no-overflow">
    <propertyfile>../../sv-benchmarks/c/properties/no-overflow.prp</propertyfile>
  </rundefinition>
  <rundefinition name="valid-memsafety">
    <propertyfile>../../sv-benchmarks/c/properties/valid-memsafety.prp</propertyfile>
  </rundefinition>

  <tasks name="Concurrency">
    <includesfile>../../sv-benchmarks/c/Concurrency.set</includesfile>
  </tasks>
</benchmark>
