; From RUN to the title screen, and back to BASIC.

.segment "BSS"
saved_zero_page:    .res ZERO_PAGE_END - ZERO_PAGE_START
saved_nmi_hook:     .res 2
saved_colours:      .res 2
saved_key_repeat:   .res 1

.segment "STARTUP"

; 10 SYS2061
sys_line:
    .word @end, 10
    .byte TOKEN_SYS
    .byte <('0' + start / 1000)
    .byte <('0' + start / 100 - start / 1000 * 10)
    .byte <('0' + start / 10 - start / 100 * 10)
    .byte <('0' + start - start / 10 * 10)
    .byte 0
@end:
    .word 0

.proc start
    cld
.if ::HIDES_ROMS
    jsr roms_hide
.endif
    jsr memory_fix
    jsr machine_borrow
    lda #0
    sta dice_are_seeded
.if ::HAS_JOYSTICK
    sta joystick_held
.endif
.if ::HAS_FRAMES
    jsr frames_install
.endif
    jsr menu
.if ::HAS_FRAMES
    jsr frames_remove
.endif
.if ::HIDES_ROMS
    jsr machine_return
    lda #WITH_ROMS
    sta PROCESSOR_PORT
    rts
.else
    jmp machine_return
.endif
.endproc

.segment "CODE"

; Keeps BASIC off the font, and shows it.
; No step is ever skipped: FIX_FLAG can hold FIXED by chance, and it outlives RUN/STOP-RESTORE.
.proc memory_fix ; cold
    lda #<font
    ldx #>font
    sta BASIC_TOP
    stx BASIC_TOP+1
    sta BASIC_STRINGS
    stx BASIC_STRINGS+1
    lda #<__MAIN_LAST__     ; LOAD left these past the font, and so above the new top
    ldx #>__MAIN_LAST__
    sta BASIC_VARIABLES
    stx BASIC_VARIABLES+1
    sta BASIC_ARRAYS
    stx BASIC_ARRAYS+1
    sta BASIC_ARRAYS_END
    stx BASIC_ARRAYS_END+1
    lda #<(SCREEN / 1024 * 16 + font / 1024)
    sta VIC_MEMORY
    lda #LOCKED             ; or SHIFT with the Commodore key would show code as the font
    sta CASE_LOCK
    lda #FIXED
    sta FIX_FLAG
    rts
.endproc

; Saves what the game changes and BASIC needs.
.proc machine_borrow ; cold
    ldx #ZERO_PAGE_END - ZERO_PAGE_START
@save:
    lda ZERO_PAGE_START-1,x
    sta saved_zero_page-1,x
    dex
    bne @save
    inx
@save_pairs:
    lda NMI_HOOK,x
    sta saved_nmi_hook,x
    lda VIC_BORDER,x
    sta saved_colours,x
    dex
    bpl @save_pairs
    lda KEY_REPEAT
    sta saved_key_repeat
    lda #<ignore_restore
    ldx #>ignore_restore
    sta NMI_HOOK
    stx NMI_HOOK+1
    lda #BORDER_COLOUR
    sta VIC_BORDER
    lda #BACKGROUND_COLOUR
    sta VIC_BACKGROUND
    rts
.endproc

.proc machine_return ; cold
    ldx #ZERO_PAGE_END - ZERO_PAGE_START
@restore:
    lda saved_zero_page-1,x
    sta ZERO_PAGE_START-1,x
    dex
    bne @restore
    inx
@restore_pairs:
    lda saved_nmi_hook,x
    sta NMI_HOOK,x
    lda saved_colours,x
    sta VIC_BORDER,x
    dex
    bpl @restore_pairs
    lda saved_key_repeat
    sta KEY_REPEAT
    lda #PETSCII_CLEAR
    jmp kernal_chrout
.endproc

.if ::HIDES_ROMS
.segment "STARTUP"          ; never under a ROM
.endif

; RUN/STOP-RESTORE would enter BASIC while the game has its zero page.
.proc ignore_restore
    rti
.endproc

.segment "CODE"

; Seeds the dice, on the first call only.  Destroys A, X, Y.
.proc dice_seed ; cold
    lda dice_are_seeded
    bne @done
    inc dice_are_seeded
.if ::SEED_IS_FIXED
.repeat 4, i
    lda #<(SEED >> (8 * i))
    sta dice_state+i
.endrepeat
.else
    lda CIA_TIMER
    sta dice_state
    lda VIC_RASTER
    sta dice_state+1
    lda JIFFY_CLOCK+2
    sta dice_state+2
    lda JIFFY_CLOCK+1
    eor CIA_TIMER+1
    sta dice_state+3
.endif
    lda #SEED_STIRS         ; so that seeds a bit apart do not start with like rolls
    sta counter
@stir:
    jsr dice_byte
    dec counter
    bne @stir
@done:
    rts
.endproc
