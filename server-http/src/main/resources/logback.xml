<configuration>
  <!-- One line for each event. Line breaks and control characters, in a stack trace or in anyone's text, become spaces. -->
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <charset>UTF-8</charset>
      <pattern>%date{"yyyy-MM-dd'T'HH:mm:ss.SSSX",UTC,en} %level %logger{0} %replace(%message%replace(%exception){'^(?=.)',' '}){'[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]+',' '}%nopex%n</pattern>
    </encoder>
  </appender>

  <logger name="dev.sluice" level="INFO"/>
  <logger name="org.eclipse.jetty" level="WARN"/>

  <!-- Drivers and pools may quote SQL, values and URLs. Sluice logs what an operator needs of their failures. -->
  <root level="OFF">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
