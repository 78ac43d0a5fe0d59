<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-axle">
    <comment>axle file</comment>
    <glob pattern="*.axle"/>
    <glob pattern="*.axlekit"/>
    <glob pattern="*.axlebundle"/>
    <glob pattern="*.axleupdate"/>
  </mime-type>
</mime-info>
