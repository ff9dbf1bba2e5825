<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="rehearsal"
  {%- for total in ["tests", "failures", "errors"] %} {{ total }}="{{ suites | map(attribute=total) | sum }}"{% endfor %} time="{{ seconds | round(3) }}">
{%- for suite in suites %}
  <testsuite name="{{ suite.name }}" tests="{{ suite.tests }}" failures="{{ suite.failures }}" errors="{{ suite.errors }}" skipped="{{ suite.skipped }}" time="{{ suite.seconds | round(3) }}" timestamp="{{ started }}"
    {%- if suite.file %} file="{{ suite.file }}"{% endif %}>
    <properties>
      <property name="subject" value="{{ provenance.subject }}"/>
      <property name="mode" value="{{ provenance.mode }}"/>
    </properties>
  {%- for case in suite.cases %}
    <testcase name="{{ case.name }}" classname="{{ suite.name }}" time="{{ case.seconds | round(3) }}">
    {%- if case.outcome == "skipped" %}
      <skipped message="{{ case.message }}"/>
    {%- elif case.outcome %}
      <{{ case.outcome }} message="{{ case.message }}" type="{{ case.type }}">{{ case.details | default("") }}</{{ case.outcome }}>
    {%- endif %}
    {%- for other in case.tries | default([]) %}
      <{{ "rerun" if case.outcome else "flaky" }}{{ "Failure" if other.status == "failed" else "Error" }} message="{{ other.reason or "" }}" type="{{ other.status }}"/>
    {%- endfor %}
    {%- if case.output | default(none) %}
      <system-out>{{ case.output }}</system-out>
    {%- endif %}
    </testcase>
  {%- endfor %}
  </testsuite>
{%- endfor %}
</testsuites>
