<bodydef version="1.0"><bodies>
  <body name="cart"><anchorpoint>0.5,0.5</anchorpoint><fixtures>
    <fixture>
      <density>2</density><friction>0.5</friction><restitution>0.25</restitution>
      <polygons><polygon>  0, 0  ,  4, 0  ,  4, 2 </polygon></polygons>
    </fixture>
    <fixture><isSensor/><circle r="1" x="10" y="5"/></fixture>
  </fixtures></body>
</bodies></bodydef>
