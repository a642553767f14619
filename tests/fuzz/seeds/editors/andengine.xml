<!-- y is down -->
<bodydef version="1.0"><bodies numBodies="1">
  <body name="cart" dynamic="true">
    <fixture density="2" friction="0.5" restitution="0.25" isSensor="false" type="POLYGON">
      <polygon><vertex x="0" y="0"/><vertex x="4" y="-2"/><vertex x="4" y="0"/></polygon>
    </fixture>
    <fixture isSensor="true" type="CIRCLE"><circle r="1" x="10" y="-5"/></fixture>
  </body>
</bodies><metadata><ptm_ratio></ptm_ratio></metadata></bodydef>
