; Running with the BASIC and KERNAL ROMs switched out, in a game that needs the RAM under them.

.if ::HIDES_ROMS

.segment "LOWBSS"
part_present:   .res 1          ; the part in the window, or 0 while there is none

.segment "STARTUP"

; Destroys A, X.
.proc roms_hide
    lda #<pass_interrupt_on
    ldx #>pass_interrupt_on
    sta IRQ_VECTOR
    stx IRQ_VECTOR+1
    lda #<ignore_restore
    ldx #>ignore_restore
    sta NMI_VECTOR
    stx NMI_VECTOR+1
.if ::HAS_PARTS
    lda #0
    sta part_present
.endif
    lda #WITHOUT_ROMS
    sta PROCESSOR_PORT
    rts
.endproc

; Lets the KERNAL scan the keys and count the time, as if the interrupt had come from @back.
.proc pass_interrupt_on
    inc PROCESSOR_PORT
    pha
    lda #>@back
    pha
    lda #<@back
    pha
    lda #INTERRUPTS_OFF     ; `php` would set B, which the KERNAL takes for a BRK
    pha
    jmp (IRQ_VECTOR)
@back:
    pla
    dec PROCESSOR_PORT
    rti
.endproc

.segment "CODE"

; Ends a call of the KERNAL.  Keeps the registers and the flags.
.proc kernal_hide
    php
    dec PROCESSOR_PORT
    plp
    rts
.endproc

.endif

.segment "CODE"

; Out: X = the drive that the game came from, or the first if it came from none.  Keeps A, Y.
.proc drive_number
    ldx LAST_DEVICE
    cpx #FIRST_DRIVE
    bcc @first
    cpx #LAST_DRIVE+1
    bcc @done
@first:
    ldx #FIRST_DRIVE
@done:
    rts
.endproc
