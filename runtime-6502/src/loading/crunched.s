; The start of a PRG that unpacks itself. The packed game follows it in the file, and takes its place.
;
; The packed bytes are first moved up to PACKED. MOVE_FROM and MOVE_TO are the two places of their last page.

.segment "STARTUP"

; 10 SYS2061
sys_line:
    .word @end, 10
    .byte TOKEN_SYS, '2', '0', '6', '1', 0
@end:
    .word 0

.proc start
.if ::REACHES_ROMS
    sei
    lda #ONLY_RAM
    sta PROCESSOR_PORT
.endif
    ldx #__UNPACKER_LAST__ - UNPACKER
@take_unpacker:
    lda __MAIN_LAST__-1,x
    sta UNPACKER-1,x
    dex
    bne @take_unpacker
    ldx #BYTES_IN_LAST_PAGE
    ldy #MOVE_PAGES
@move:
    dex                     ; from the last byte down, as the two places overlap
@read:
    lda MOVE_FROM,x
@write:
    sta MOVE_TO,x
    txa
    bne @move
    dec @read+2
    dec @write+2
    dey
    bne @move
    jmp unpack_game
.endproc

.segment "UNPACKER"

.proc unpack_game
    lda #<PACKED
    sta unpack_from
    lda #>PACKED
    sta unpack_from+1
    lda #<UNPACKED
    sta unpack_to
    lda #>UNPACKED
    sta unpack_to+1
    jsr unpack
    jsr RESTORE
.if ::REACHES_ROMS
    lda #WITH_ROMS
    sta PROCESSOR_PORT
    cli
.endif
    jmp start               ; which is now the game's own
.endproc
