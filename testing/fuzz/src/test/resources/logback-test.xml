<!-- A line for each of millions of inputs would only fill the disk. -->
<configuration>
  <root level="OFF" />
</configuration>
