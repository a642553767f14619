<tileset name="s" tilewidth="8" tileheight="8" tilecount="1"><grid orientation="isometric" width="8" height="4"/>
<tile id="0" type="wall"><image width="8" height="16"/><objectgroup><object template="thing.tx"/>
<object x="1" width="2" height="3" rotation="45"/></objectgroup></tile></tileset>
