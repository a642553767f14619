<?xml version="1.0" encoding="UTF-8"?>
<bodydef>
  <body name="cart">
    <is_dynamic/>
    <fixture>
      <density>2</density><friction>0.5</friction><restitution>0.25</restitution>
      <polygon>0, 0, 4, 0, 4, 2</polygon>
    </fixture>
    <fixture><is_sensor/><circle x="10" y="5" r="1"/></fixture>
  </body>
  <body name="nothing"/>
</bodydef>
