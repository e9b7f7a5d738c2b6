; An interrupt in each frame, below the screen, which also scans the keys and counts the time in the KERNAL's place.
;
; What it calls runs with RAM and the chips in view, whatever the processor's port held, and may destroy A, X and Y.

IRQ_HOOK            = $0314
FRAMES_VIC_CONTROL  = $d011
VIC_INTERRUPTS      = $d019
VIC_INTERRUPT_MASK  = $d01a
CIA_INTERRUPTS      = $dc0d
CIA_TIMER_CONTROL   = $dc0e
KERNAL_SCAN_KEYS    = $ff9f
KERNAL_COUNT_TIME   = $ffea

FRAME_LINE          = 252
RASTER_INTERRUPT    = 1
TIMER_RESTART       = $11
TIMER_INTERRUPT_ON  = $81
CIA_INTERRUPTS_OFF  = $7f
; The KERNAL has saved the registers when it jumps through its hook.
frames_hook         = frames_interrupt + 5

.segment "BSS"
frame_count:        .res 1
is_ntsc:            .res 1      ; 0 or 1
saved_irq_hook:     .res 2
.if ::HAS_SCENERY
split_is_next:      .res 1
.endif

.segment "STARTUP"              ; never under a ROM

.proc frames_interrupt
    pha
    txa
    pha
    tya
    pha
    lda PROCESSOR_PORT
    pha
    lda #WITHOUT_ROMS
    sta PROCESSOR_PORT
    lda VIC_INTERRUPTS
    bpl @timer
    sta VIC_INTERRUPTS
.if ::HAS_SCENERY
    lda split_is_next
    beq @frame
    jsr scenery_split
    lda #FRAME_LINE
    sta VIC_RASTER
    lda #0
    sta split_is_next
    beq @leave
@frame:
.endif
    inc frame_count
.if ::HAS_SCENERY
    jsr scenery_frame
    lda split_line
    beq @is_whole
    sta VIC_RASTER
    sta split_is_next
@is_whole:
.endif
.if ::HAS_MUSIC
    jsr sound_frame
.endif
@timer:
    lda CIA_INTERRUPTS
    inc PROCESSOR_PORT
    jsr KERNAL_COUNT_TIME
    jsr KERNAL_SCAN_KEYS
@leave:
    pla
    sta PROCESSOR_PORT
    pla
    tay
    pla
    tax
    pla
    rti
.endproc

.segment "CODE"

; Takes the interrupt over when the game starts.  Destroys A, X, Y.
.proc frames_install ; cold
    sei
@line:
    lda VIC_RASTER
@same_line:
    cmp VIC_RASTER
    beq @same_line
    bmi @line
    ldx #0
    stx frame_count
    cmp #<288               ; A is the frame's last line: 311, or 261 or 262
    bcs @is_known
    inx
@is_known:
    stx is_ntsc
.if ::HAS_MUSIC
    jsr sound_reset
.endif
.if ::HAS_SCENERY
    jsr scenery_reset
.endif
.if ::HIDES_ROMS = 0
    lda #<ignore_restore    ; the ROMs may be out for a moment
    ldx #>ignore_restore
    sta NMI_VECTOR
    stx NMI_VECTOR+1
.endif
    lda #<frames_interrupt
    ldx #>frames_interrupt
    sta IRQ_VECTOR
    stx IRQ_VECTOR+1
    lda IRQ_HOOK
    ldx IRQ_HOOK+1
    sta saved_irq_hook
    stx saved_irq_hook+1
    lda #<frames_hook
    ldx #>frames_hook
    sta IRQ_HOOK
    stx IRQ_HOOK+1
    cli
    jmp frames_start
.endproc

; Gives it back before the game leaves.  Destroys A, X.
.proc frames_remove ; cold
    jsr frames_stop
    sei
    lda saved_irq_hook
    ldx saved_irq_hook+1
    sta IRQ_HOOK
    stx IRQ_HOOK+1
.if ::HIDES_ROMS
    lda #<pass_interrupt_on
    ldx #>pass_interrupt_on
    sta IRQ_VECTOR
    stx IRQ_VECTOR+1
.endif
    cli
    rts
.endproc

; Ends a pause.  Keeps the registers and the flags.
; This and frames_stop may be repeated, and do nothing in a game that has not been started.
.proc frames_start
    php
    pha
    lda IRQ_HOOK+1
    cmp #>frames_hook
    bne @done
    lda VIC_INTERRUPT_MASK
    lsr
    bcs @done
    sei
    lda #CIA_INTERRUPTS_OFF
    sta CIA_INTERRUPTS
    and FRAMES_VIC_CONTROL  ; bit 7 is the line's highest
    sta FRAMES_VIC_CONTROL
    lda #FRAME_LINE
    sta VIC_RASTER
.if ::HAS_SCENERY
    lda #0
    sta split_is_next
.endif
    lda #RASTER_INTERRUPT
    sta VIC_INTERRUPTS
    sta VIC_INTERRUPT_MASK
@done:
    pla
    plp
    rts
.endproc

; Pauses in silence, with the keys on the KERNAL's timer, as a drive needs.  Keeps the registers and the flags.
.proc frames_stop
    php
    pha
    lda VIC_INTERRUPT_MASK
    lsr
    bcc @done
    sei
.if ::HAS_SCENERY
    txa
    pha
    tya
    pha
    jsr scenery_stop
    pla
    tay
    pla
    tax
.endif
    lda #0
    sta VIC_INTERRUPT_MASK
.if ::HAS_MUSIC
    sta SID_CHIP + SID_CONTROL
    sta SID_CHIP + SID_CONTROL + SID_VOICE_BYTES
    sta SID_CHIP + SID_CONTROL + 2 * SID_VOICE_BYTES
    sta SID_CHIP + SID_VOLUME
.endif
    lda #TIMER_RESTART      ; or the keys would be scanned again at once
    sta CIA_TIMER_CONTROL
    lda CIA_INTERRUPTS
    lda #TIMER_INTERRUPT_ON
    sta CIA_INTERRUPTS
@done:
    pla
    plp
    rts
.endproc
