<TextureAtlas imagePath="old.png" width="16" height="12">
<SubTexture name="a0" x="2" y="1" width="5" height="4" rotated="true" frameX="-1" frameY="0" frameWidth="8" frameHeight="8" pivotX="2" pivotY="3"/>
<SubTexture name="a1" x="0" y="0" width="16" height="12" flipX="true"/>
</TextureAtlas>
